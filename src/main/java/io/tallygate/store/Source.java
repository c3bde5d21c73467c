package io.tallygate.store;

import io.tallygate.model.Change;
import java.util.function.Predicate;

/**
 * Where changes come from.
 *
 * @param epoch the epoch whose cache has seen them all, or 0
 * @param firstTaps tells the taps for which that cache knew of no row. A wrong guess costs only
 *     time.
 */
public record Source(long epoch, Predicate<Change> firstTaps, Cause cause) {

  /** Past the cache, which must be repaired afterwards. */
  public static final Source DIRECT = new Source(0, change -> false);

  /** Only what callers do makes events and trends, and is held to the purge floor. */
  public enum Cause {
    CALLER,
    /** Taps of any age, from a file. */
    IMPORT,
    /** The removal of an erased user's reactions. */
    ERASE
  }

  public Source(long epoch, Predicate<Change> firstTaps) {
    this(epoch, firstTaps, Cause.CALLER);
  }

  Source withoutGuesses() {
    return new Source(epoch, DIRECT.firstTaps, cause);
  }
}
