package io.tallygate.counters.cache;

import io.tallygate.model.Actor;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Reaction;
import io.tallygate.model.RunningTargetState;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.model.Target;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;

/** What {@code apply.lua} replied for one target. */
public sealed interface CacheHitOrMiss {
  /**
   * The cache lacks something, and applied nothing.
   *
   * @param scope what must be loaded
   * @param lease the fill lease. The cache takes a fill only if the target has not been invalidated
   *     since it gave this out.
   */
  record Miss(Target target, SnapshotQuery.Scope scope, long lease) implements CacheHitOrMiss {}

  /**
   * The cache answered.
   *
   * @param state the target before the call's changes, until {@link #advance} moves it on
   * @param statuses one for each change, or none at all if the backlog was too full to take them
   * @param degraded whether some member was unknown, and had to be treated as new
   * @param unknownUsers the users among those members
   */
  record Hit(
      RunningTargetState state,
      Queue<ChangeStatus> statuses,
      boolean degraded,
      Set<String> unknownUsers)
      implements CacheHitOrMiss {
    /** Moves the state past the next change, and returns that change's result. */
    public ChangeResult advance(Change change, Actor actor) {
      Reaction before =
          change instanceof Change.ReactionChange tap ? state.reactionMetBy(tap) : null;
      ChangeStatus status = statuses.remove();
      if (!status.accepted()) {
        status = Objects.requireNonNullElse(state.access().refusalOf(actor), status);
      }
      var result = ChangeResult.of(status, before);
      state.apply(change, result);
      return result;
    }
  }
}
