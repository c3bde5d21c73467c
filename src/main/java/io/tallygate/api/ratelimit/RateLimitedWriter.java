package io.tallygate.api.ratelimit;

import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterWriter;
import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Applies checked writes, as far as their caller's allowance goes. */
public final class RateLimitedWriter {

  private final CounterWriter writer;
  private final RateLimiter limiter;

  public RateLimitedWriter(CounterWriter writer, RateLimiter limiter) {
    this.writer = writer;
    this.limiter = limiter;
  }

  public Future<Answer> apply(Caller caller, Request.Write write) {
    return caller instanceof Caller.User
        ? limiter.admit(caller).compose(admitted -> writer.write(write))
        : writer.write(write);
  }

  /** The allowance goes to the first ones. */
  public Future<List<Answer>> applyAll(Caller caller, List<Request.Write> writes) {
    if (!(caller instanceof Caller.User user) || writes.isEmpty()) {
      return writer.writeAll(writes);
    }
    return limiter
        .tryAcquire(user.id(), user.address(), writes.size())
        .compose(
            grant ->
                writer
                    .writeAll(writes.subList(0, grant.writes()))
                    .map(answers -> padded(answers, writes.size(), grant.overLimit())));
  }

  private static List<Answer> padded(List<Answer> answers, int size, Answer padding) {
    var all = new ArrayList<>(answers);
    all.addAll(Collections.nCopies(size - answers.size(), padding));
    return all;
  }
}
