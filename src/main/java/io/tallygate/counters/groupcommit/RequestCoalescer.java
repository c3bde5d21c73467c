package io.tallygate.counters.groupcommit;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Deadline;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Puts the questions that have gathered to PostgreSQL together, and hands each its answer. What
 * cannot be answered in time fails with a 503. Confined to one context.
 */
public final class RequestCoalescer<Q, A> {
  private static final int MAX_WAITING = 10_000;
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  static final Duration ANSWER_LIMIT = Duration.ofSeconds(4);

  private final Function<List<Q>, Future<List<Future<A>>>> send;
  private final Batcher<Asked<Q, A>> batcher;

  private record Asked<Q, A>(Q question, Promise<A> answer, Stopwatch waited) {}

  /** The next group is sent once the outer future of {@code send} has ended. */
  public RequestCoalescer(
      Context context, int maxGroup, Function<List<Q>, Future<List<Future<A>>>> send) {
    this.send = send;
    this.batcher =
        new Batcher<>(context, new Batcher.Limits(maxGroup, MAX_WAITING), asked -> 1, this::send);
  }

  public Future<A> ask(Q question) {
    var asked = new Asked<>(question, Promise.<A>promise(), Stopwatch.createStarted());
    return batcher.offer(asked)
        ? asked.answer().future()
        : failedFuture(new ProblemException(Problem.OVERLOADED));
  }

  private Future<?> send(List<Asked<Q, A>> batch) {
    var timely = new ArrayList<Asked<Q, A>>(batch.size());
    for (Asked<Q, A> asked : batch) {
      if (asked.waited().elapsed().compareTo(PATIENCE) < 0) {
        timely.add(asked);
      } else {
        asked.answer().fail(new ProblemException(Problem.OVERLOADED));
      }
    }
    if (timely.isEmpty()) {
      return succeededFuture();
    }
    return Deadline.within(ANSWER_LIMIT, send.apply(Lists.transform(timely, Asked::question)))
        .onSuccess(answers -> hand(timely, answers))
        .onFailure(
            cause ->
                timely.forEach(asked -> asked.answer().fail(ProblemException.noDatabase(cause))))
        .otherwiseEmpty();
  }

  private void hand(List<Asked<Q, A>> asked, List<Future<A>> answers) {
    for (int i = 0; i < asked.size(); i++) {
      answers.get(i).onComplete(asked.get(i).answer());
    }
  }
}
