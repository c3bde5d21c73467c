package io.tallygate.api.ratelimit;

import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterWriter;
import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Applies writes within a user's rate limits. Services have no limit. */
public record RateLimitedWriter(CounterWriter writer, RateLimiter limiter) {

  public Future<Answer> write(Caller caller, Request.Write write) {
    return caller instanceof Caller.User
        ? limiter.admit(caller).compose(admitted -> writer.write(write))
        : writer.write(write);
  }

  /** If the limit allows only some of the writes, the first are applied, and the rest get a 429. */
  public Future<List<Answer>> writeAll(Caller caller, List<Request.Write> writes) {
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
