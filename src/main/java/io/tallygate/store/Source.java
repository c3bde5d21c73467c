package io.tallygate.store;

import io.tallygate.model.Change;
import io.tallygate.model.Target;
import java.util.function.Predicate;

/**
 * Where changes come from.
 *
 * @param epoch the epoch whose cache has seen them all, or 0
 * @param firstTaps tells the taps for which that cache knew of no row. A wrong guess costs only
 *     time.
 */
public record Source(long epoch, Predicate<Change> firstTaps, Cause cause, Witness witness) {
  /** Past the cache, which must be repaired afterwards. */
  public static final Source DIRECT = new Source(0, change -> false, Cause.CALLER);

  /** Only what callers do makes events and trends, and is held to the purge floor. */
  public enum Cause {
    CALLER,
    /** Taps of any age, from a file. */
    IMPORT,
    /** The removal of an erased user's reactions, which takes their gains back. */
    ERASE
  }

  /** Hears the total of each count that the changes touch, also in an attempt that is undone. */
  @FunctionalInterface
  public interface Witness {
    void saw(Target whole, int counter, long total);
  }

  public Source(long epoch, Predicate<Change> firstTaps, Cause cause) {
    this(epoch, firstTaps, cause, (target, counter, total) -> {});
  }

  Source withoutGuesses() {
    return new Source(epoch, DIRECT.firstTaps, cause, witness);
  }
}
