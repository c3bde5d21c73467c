package io.tallygate.api.ratelimit;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.auth.Caller;
import io.tallygate.counters.Counting;
import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Applies checked writes, as far as their caller's allowance goes. */
public final class RateLimitedWriter {
  /** A retry can be the request that is turned away, so this must not say that the write failed. */
  private static final String OVER_LIMIT =
      "Too many writes, so this attempt was not looked at. An earlier one may have succeeded:"
          + " keep the change, and send it again after the wait.";

  private final Counting counting;
  private final RateLimiter limiter;

  public RateLimitedWriter(Counting counting, RateLimiter limiter) {
    this.counting = counting;
    this.limiter = limiter;
  }

  public Future<Answer> apply(Caller caller, Request write) {
    return caller instanceof Caller.User
        ? admit(caller).compose(admitted -> counting.answer(write))
        : counting.answer(write);
  }

  /** Spends one write, or fails with a 429. */
  public Future<Void> admit(Caller caller) {
    if (!(caller instanceof Caller.User user)) {
      return succeededFuture();
    }
    return limiter
        .tryAcquire(user.id(), user.address(), 1)
        .compose(
            grant ->
                grant.writes() > 0
                    ? succeededFuture()
                    : failedFuture(new ProblemException(overLimit(grant))));
  }

  /** The allowance goes to the first ones. */
  public Future<List<Answer>> applyAll(Caller caller, List<Request> writes) {
    if (!(caller instanceof Caller.User user) || writes.isEmpty()) {
      return counting.answerAll(writes);
    }
    return limiter
        .tryAcquire(user.id(), user.address(), writes.size())
        .compose(
            grant ->
                counting
                    .answerAll(writes.subList(0, grant.writes()))
                    .map(answers -> padded(answers, writes.size(), overLimit(grant))));
  }

  private static List<Answer> padded(List<Answer> answers, int size, Answer padding) {
    var all = new ArrayList<>(answers);
    all.addAll(Collections.nCopies(size - answers.size(), padding));
    return all;
  }

  private static Problem overLimit(Grant grant) {
    return new Problem(429, "rate_limited", OVER_LIMIT, (int) grant.untilMore().toSeconds() + 1);
  }
}
