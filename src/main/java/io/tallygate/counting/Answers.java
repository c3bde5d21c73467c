package io.tallygate.counting;

import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.Shown;
import io.tallygate.model.TargetState;
import io.tallygate.model.Verdict;

/** Words the answers that both paths give. */
final class Answers {
  static final Problem OVERLOADED = Problem.unavailable("Too many requests are waiting.");
  static final Problem BACKLOG_FULL =
      Problem.unavailable("Too many changes are waiting for PostgreSQL.");
  static final Problem NO_STORE = Problem.unavailable("No store can answer for this target now.");
  static final Problem NOT_STORED =
      Problem.unavailable("PostgreSQL has not confirmed the write in time.");

  private static final Problem KEY_REUSED =
      Problem.of(422, "key_reused", "This idempotency key was already used with another delta.");
  private static final Problem OVERFLOW =
      Problem.of(422, "out_of_range", "The count would pass ±" + Counter.MAX_COUNT + ".");
  static final Problem REFUSED = Problem.of(422, "refused", "PostgreSQL refused this change.");

  private Answers() {}

  /** How far an answer can be relied on. */
  enum Certainty {
    SURE,
    DEGRADED,
    /** Degraded, and the user's reactions are not known. */
    USER_UNKNOWN
  }

  /** The state is the target just after this request. A read's verdict is {@code UNCHANGED}. */
  static Answer to(Request request, Verdict verdict, TargetState state, Certainty certainty) {
    return switch (verdict) {
      case KEY_REUSED -> KEY_REUSED;
      case OVERFLOW -> OVERFLOW;
      case REFUSED -> REFUSED;
      case CHANGED, UNCHANGED, BEHIND -> {
        String user = request.user();
        boolean known = certainty != Certainty.USER_UNKNOWN;
        yield new Shown(
            state.counts(request.type()),
            user != null && known ? state.chosenBy(user, request.type()) : null,
            verdict == Verdict.CHANGED,
            certainty != Certainty.SURE);
      }
    };
  }
}
