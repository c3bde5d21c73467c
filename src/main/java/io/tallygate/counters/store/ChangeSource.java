package io.tallygate.counters.store;

import io.tallygate.model.Change;
import io.tallygate.model.Target;
import java.util.function.Predicate;

/**
 * Where a batch of changes comes from.
 *
 * @param epoch the epoch whose cache has seen them all, or 0 if they bypassed the cache
 * @param isFirstReaction guesses which taps have no row yet. A wrong guess costs only time.
 */
public record ChangeSource(
    long epoch, Predicate<Change> isFirstReaction, Cause cause, TotalListener totals) {
  /** Changes that bypassed the cache, so their targets must be invalidated. */
  public static final ChangeSource DIRECT = direct(Cause.CALLER, change -> false);

  /** Only callers' changes make events and gains, and are refused below the purge floor. */
  public enum Cause {
    CALLER,
    /** Taps from an imported file, which may be of any age, and never override a live change. */
    IMPORT,
    /** The same from this database's own export. They were never part of a starting value. */
    RESTORE,
    /** The removal of an erased user's reactions, which takes their gains back. */
    ERASE;

    boolean isFromFile() {
      return this == IMPORT || this == RESTORE;
    }
  }

  /** Receives the new total of each count that is written, even if it is then rolled back. */
  @FunctionalInterface
  public interface TotalListener {
    void onTotal(Target unsplit, int counter, long total);
  }

  public static ChangeSource direct(Cause cause, Predicate<Change> isFirstReaction) {
    return new ChangeSource(0, isFirstReaction, cause, (target, counter, total) -> {});
  }

  ChangeSource withoutGuesses() {
    return new ChangeSource(epoch, DIRECT.isFirstReaction, cause, totals);
  }
}
