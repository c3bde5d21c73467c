package io.tallygate.model;

/** What tells a second copy of an addition from a second addition. */
public sealed interface IncrementId {

  /** A caller's idempotency key, with its scope on the target. With no user, that is empty. */
  record IdempotencyKey(int counter, String user, String text) implements IncrementId {

    /** No id has a control character, so this starts no user's. */
    private static final String FINGERPRINT = "\n";

    /** Its name among a target's members, which no user can have. */
    public String member() {
      return counter + "\n" + user + "\n" + text;
    }

    /**
     * The form in which an erased user's key is stored. A fingerprint of the user and the text
     * takes the user's place, as the SQL function {@code key_fingerprint} makes it. The text
     * becomes the key's {@link BloomHash}, so that a filter that is built later still knows the
     * key.
     */
    public IdempotencyKey fingerprinted() {
      return new IdempotencyKey(
          counter, FINGERPRINT + Fingerprint.of(user + "\n" + text), Long.toString(bloomHash()));
    }

    public boolean isFingerprinted() {
      return user.startsWith(FINGERPRINT);
    }

    /** The same in both forms. */
    public long bloomHash() {
      return isFingerprinted() ? Long.parseLong(text) : BloomHash.of(member());
    }
  }

  /** Given by a gateway: each event loop draws a random origin, and numbers from zero. */
  record Serial(long origin, long number) implements IncrementId {}
}
