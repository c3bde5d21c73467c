package io.tallygate.api.ratelimit;

import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterWriter;
import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.tallygate.platform.async.Futures;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Applies writes within a caller's rate limits. Services have no limit. */
public record RateLimitedWriter(CounterWriter writer, RateLimiter limiter) {

  public Future<Answer> write(Caller caller, Request.Write write) {
    return caller instanceof Caller.Service
        ? writer.write(write)
        : limiter.admit(caller, write.counter()).compose(admitted -> writer.write(write));
  }

  /** If a limit allows only some of its writes, the first are applied, and the rest get a 429. */
  public Future<List<Answer>> writeAll(Caller caller, List<Request.Write> writes) {
    if (caller instanceof Caller.Service) {
      return writer.writeAll(writes);
    }
    return Futures.forEachGroup(
            writes,
            write -> limiter.allowanceOf(write.counter()),
            (allowance, own) ->
                limiter
                    .tryAcquire(caller, allowance, own.size())
                    .map(grant -> refusals(grant, own.size())))
        .compose(refusals -> writeAdmitted(writes, refusals));
  }

  private static List<Optional<Answer>> refusals(RateLimitGrant grant, int writes) {
    var all =
        new ArrayList<Optional<Answer>>(Collections.nCopies(grant.writes(), Optional.empty()));
    all.addAll(Collections.nCopies(writes - grant.writes(), Optional.of(grant.overLimit())));
    return all;
  }

  private Future<List<Answer>> writeAdmitted(
      List<Request.Write> writes, List<Optional<Answer>> refusals) {
    List<Request.Write> admitted =
        IntStream.range(0, writes.size())
            .filter(i -> refusals.get(i).isEmpty())
            .mapToObj(writes::get)
            .toList();
    return writer
        .writeAll(admitted)
        .map(List::iterator)
        .map(answers -> refusals.stream().map(each -> each.orElseGet(answers::next)).toList());
  }
}
