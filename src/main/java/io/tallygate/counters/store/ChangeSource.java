package io.tallygate.counters.store;

import io.tallygate.model.Change;
import io.tallygate.model.Target;
import java.util.function.Predicate;

/**
 * Where changes come from.
 *
 * @param epoch the epoch whose cache has seen them all, or 0
 * @param isFirstReaction tells the taps for which that cache knew of no row. A wrong guess costs
 *     only time.
 */
public record ChangeSource(
    long epoch, Predicate<Change> isFirstReaction, Cause cause, TotalListener totals) {
  /** Past the cache, which must be repaired afterwards. */
  public static final ChangeSource DIRECT = new ChangeSource(0, change -> false, Cause.CALLER);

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
  public interface TotalListener {
    void onTotal(Target whole, int counter, long total);
  }

  public ChangeSource(long epoch, Predicate<Change> isFirstReaction, Cause cause) {
    this(epoch, isFirstReaction, cause, (target, counter, total) -> {});
  }

  ChangeSource withoutGuesses() {
    return new ChangeSource(epoch, DIRECT.isFirstReaction, cause, totals);
  }
}
