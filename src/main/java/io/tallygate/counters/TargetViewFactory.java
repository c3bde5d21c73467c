package io.tallygate.counters;

import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.counters.cache.CacheHitOrMiss;
import io.tallygate.model.Answer;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.RunningTargetState;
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
  Answer answerWithNoReactions(ShardRead read, ImmutableLongArray counts) {
    return new TargetView(counts, read.user() == null ? null : List.of(), false, this != FRESH);
  }

  /** The state must be the target's just after this write. */
  Answer answer(Request.Write write, ChangeStatus status, RunningTargetState state) {
    return switch (status) {
      case KEY_REUSED -> Problem.KEY_REUSED;
      case OVERFLOW -> Problem.OUT_OF_RANGE;
      case REFUSED -> Problem.REFUSED;
      case CHANGED -> view(write.type(), write.user(), state, true);
      case UNCHANGED, SUPERSEDED, DROPPED -> view(write.type(), write.user(), state, false);
    };
  }

  private TargetView view(
      TargetType type, @Nullable String user, RunningTargetState state, boolean changed) {
    List<Counter> mine = user == null || this == USER_UNKNOWN ? null : state.chosenBy(user, type);
    return new TargetView(state.counts(type), mine, changed, this != FRESH);
  }
}
