package io.tallygate.counters.cache;

import io.tallygate.model.Change;
import io.tallygate.model.Reaction;
import io.tallygate.model.Target;
import io.tallygate.model.TargetQuery;
import io.tallygate.model.TargetState;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import java.util.Queue;
import java.util.Set;

/** What {@code apply.lua} replied for one target. */
public sealed interface CacheResult {
  /**
   * The cache lacks something, and applied nothing.
   *
   * @param scope what must be loaded
   * @param lease the fill lease. The cache takes a fill only if the target has not been invalidated
   *     since it gave this out.
   */
  record Miss(Target target, TargetQuery.Scope scope, long lease) implements CacheResult {}

  /**
   * The cache answered.
   *
   * @param state the target before the call's changes, until {@link #advance} moves it on
   * @param statuses one for each change, or none at all if the backlog was too full to take them
   * @param degraded whether some member was unknown, and had to be treated as new
   * @param unknownUsers the users among those members
   */
  record Hit(
      TargetState state, Queue<WriteStatus> statuses, boolean degraded, Set<String> unknownUsers)
      implements CacheResult {
    /** Moves the state past the next change, and returns that change's result. */
    public WriteResult advance(Change change) {
      Reaction before =
          change instanceof Change.ReactionChange tap ? state.reactionMetBy(tap) : null;
      var result = WriteResult.of(statuses.remove(), before);
      state.apply(change, result);
      return result;
    }
  }
}
