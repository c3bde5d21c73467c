package io.tallygate.counters;

import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.TargetState;
import io.tallygate.model.TargetView;
import io.tallygate.model.WriteStatus;

/** Words the answers that both paths give. */
final class Answers {

  static final Problem BACKLOG_FULL =
      Problem.unavailable("Too many changes are waiting for PostgreSQL.");
  static final Problem NO_STORE = Problem.unavailable("No store can answer for this target now.");
  static final Problem NOT_STORED =
      Problem.unavailable("PostgreSQL has not confirmed the write in time.");

  private Answers() {}

  /** How far an answer can be relied on. */
  enum Certainty {
    SURE,
    DEGRADED,
    /** Degraded, and the user's reactions are not known. */
    USER_UNKNOWN;

    static Certainty of(boolean fresh) {
      return fresh ? SURE : DEGRADED;
    }
  }

  /** The state is the target just after this request. A read's verdict is {@code UNCHANGED}. */
  static Answer to(Request request, WriteStatus status, TargetState state, Certainty certainty) {
    return switch (status) {
      case KEY_REUSED -> Problem.KEY_REUSED;
      case OVERFLOW -> Problem.OUT_OF_RANGE;
      case REFUSED -> Problem.REFUSED;
      case CHANGED, UNCHANGED, SUPERSEDED, DROPPED -> {
        String user = request.user();
        boolean known = certainty != Certainty.USER_UNKNOWN;
        yield new TargetView(
            state.counts(request.type()),
            user != null && known ? state.chosenBy(user, request.type()) : null,
            status == WriteStatus.CHANGED,
            certainty != Certainty.SURE);
      }
    };
  }
}
