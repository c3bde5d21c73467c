package io.tallygate.model;

/** Identifies an increment, so that a second copy of it is not counted as a new one. */
public sealed interface IncrementId {

  /** A caller's key, scoped to a counter and a user (or to none, if the user is empty). */
  record IdempotencyKey(int counter, String user, String text) implements IncrementId {

    /** Starts a fingerprint. No user's id can start so, as ids have no control characters. */
    private static final String FINGERPRINT_PREFIX = "\n";

    /** The key's name among a target's members. It cannot clash with a user's id. */
    public String member() {
      return counter + "\n" + user + "\n" + text;
    }

    /**
     * The form in which an erased user's key is stored. The user is replaced by a fingerprint of
     * the user and the text, as in the SQL function {@code key_fingerprint}. The text is replaced
     * by the key's {@link BloomHash}, so that a Bloom filter that is built later still includes the
     * key.
     */
    public IdempotencyKey fingerprinted() {
      return new IdempotencyKey(
          counter,
          FINGERPRINT_PREFIX + AnonymizingHash.of(user + "\n" + text),
          Long.toString(bloomHash()));
    }

    public boolean isFingerprinted() {
      return user.startsWith(FINGERPRINT_PREFIX);
    }

    /** The hash is the same whether or not the key is fingerprinted. */
    public long bloomHash() {
      return isFingerprinted() ? Long.parseLong(text) : BloomHash.of(member());
    }
  }

  /** The id of an increment with no key. Each event loop counts from 0 under a random origin. */
  record Serial(long origin, long number) implements IncrementId {}
}
