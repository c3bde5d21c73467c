package io.tallygate.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Identifies an increment, so that a second copy of it is not counted as a new one. */
public sealed interface IncrementId {

  /** A caller's key, scoped to a counter and a user (or to none, if the user is empty). */
  record IdempotencyKey(int counter, String user, String text) implements IncrementId {

    /** Starts a fingerprint. No user's id can start so, as ids have no control characters. */
    private static final String FINGERPRINT_PREFIX = "\n";

    /** Starts the text of a period's key. No caller's key can start so either. */
    private static final String PERIOD_PREFIX = "\t";

    /**
     * The text of the key that makes a user count once in the current period of the clock.
     *
     * @param visitor tells callers with no user apart, and is otherwise empty
     */
    public static String textForPeriod(Duration period, Instant now, String visitor) {
      long end = (now.toEpochMilli() / period.toMillis() + 1) * period.toMillis();
      return PERIOD_PREFIX + end + " " + visitor;
    }

    public static boolean isForPeriod(@Nullable String text) {
      return text != null && text.startsWith(PERIOD_PREFIX);
    }

    /** When the key's period ends, in microseconds since 1970. It must be for a period. */
    public long periodEnd() {
      return 1000 * Long.parseLong(text, PERIOD_PREFIX.length(), text.indexOf(' '), 10);
    }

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
