package io.tallygate.counters;

import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.counters.cache.CacheHitOrMiss;
import io.tallygate.model.Answer;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Counter;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Request;
import io.tallygate.model.RunningTargetState;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds answers from a target's state. There is one for each degree to which that state can be
 * relied on.
 */
enum TargetViewFactory {
  FRESH,
  /** A fault may have made the state stale, so answers say {@code degraded}. */
  DEGRADED,
  /** Degraded, and the user's own reactions could not be looked up. */
  USER_UNKNOWN;

  static TargetViewFactory of(boolean cacheIsFresh, CacheHitOrMiss.Hit hit, @Nullable String user) {
    if (!hit.degraded()) {
      return cacheIsFresh ? FRESH : DEGRADED;
    }
    return user != null && hit.unknownUsers().contains(user) ? USER_UNKNOWN : DEGRADED;
  }

  Answer answer(ShardRead read, RunningTargetState state) {
    return view(read.type(), read.user(), state, false);
  }

  /** The read's user, if it has one, must be known to have no reactions. */
  Answer answerWithNoReactions(ShardRead read, ImmutableLongArray counts, TargetAccess access) {
    return new TargetView(
        counts, access, read.user() == null ? null : List.of(), false, this != FRESH);
  }

  /** The state must be the target's just after this write. */
  Answer answer(Request.Write write, ChangeStatus status, RunningTargetState state) {
    // Within a period, another delta is just one more repeat.
    boolean isRepeat =
        status == ChangeStatus.KEY_REUSED
            && write instanceof Request.Add add
            && IncrementId.IdempotencyKey.isForPeriod(add.key());
    return status.accepted() || isRepeat
        ? view(write.type(), write.user(), state, status == ChangeStatus.CHANGED)
        : status.problem();
  }

  private TargetView view(
      TargetType type, @Nullable String user, RunningTargetState state, boolean changed) {
    List<Counter> mine = user == null || this == USER_UNKNOWN ? null : state.chosenBy(user, type);
    return new TargetView(state.counts(type), state.access(), mine, changed, this != FRESH);
  }
}
