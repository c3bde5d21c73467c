package io.tallygate.counters.store;

import com.google.common.collect.Streams;
import io.tallygate.model.Actor;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a batch of changes comes from.
 *
 * @param epoch the epoch whose cache has seen them all, or 0 if they bypassed the cache
 * @param isFirstReaction guesses which taps have no row yet. A wrong guess costs only time.
 * @param actorOf gives the actor of a change whose caller is still waiting, so that its target's
 *     access can refuse it. It gives null for a change that has been acknowledged.
 */
public record ChangeSource(
    long epoch,
    Predicate<Change> isFirstReaction,
    Cause cause,
    TotalListener totals,
    Function<Change, @Nullable Actor> actorOf) {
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
    ERASE,
    /** Reactions that move here from another target or user, and bring their gains along. */
    MERGE,
    /** The same, for reactions that no history has recorded. */
    MERGE_WITHOUT_HISTORY;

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
    return new ChangeSource(
        0, isFirstReaction, cause, (target, counter, total) -> {}, change -> null);
  }

  /** Changes that bypass the cache and have yet to be answered, with an actor for each. */
  public static ChangeSource unanswered(List<Change> changes, List<Actor> actors) {
    var byChange = new IdentityHashMap<Change, Actor>(changes.size());
    Streams.forEachPair(changes.stream(), actors.stream(), byChange::put);
    return DIRECT.withActors(byChange::get);
  }

  public ChangeSource withActors(Function<Change, @Nullable Actor> actors) {
    return new ChangeSource(epoch, isFirstReaction, cause, totals, actors);
  }

  boolean bypassedCache() {
    return epoch == 0;
  }

  ChangeSource withoutGuesses() {
    return new ChangeSource(epoch, DIRECT.isFirstReaction, cause, totals, actorOf);
  }
}
