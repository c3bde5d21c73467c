package io.tallygate.counters;

import io.tallygate.config.RedisSettings;
import io.tallygate.counters.Answers.Certainty;
import io.tallygate.counters.bloom.BloomFilterBuilder;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.drain.DrainVerticle;
import io.tallygate.counters.store.Ledger;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One event loop's way to the stores. It shares no queue and no Redis connection with another. */
public final class Lane implements Counting {
  private final Stamper stamper = new Stamper();
  private final HotKeyTracker.Summary heat;
  private final DirectPath direct;
  private final Splits splits;
  private final List<CachedPath> partitions;

  /** The Redis side of a gateway that has one. */
  public record Caching(
      RedisTopology topology,
      RedisSettings settings,
      DrainVerticle drain,
      BloomFilterBuilder sieves) {}

  /** Must be called on the event loop that will use it. */
  public Lane(
      Context context,
      Ledger ledger,
      @Nullable Caching caching,
      ReplayBufferBudget replayBudget,
      HotKeyTracker hotKeys) {
    this.heat = hotKeys.newSummary();
    this.direct =
        new DirectPath(
            context, ledger, stamper, caching == null ? Certainty.SURE : Certainty.DEGRADED);
    this.splits = new Splits(context.owner(), this::pathOf, direct);
    this.partitions =
        caching == null ? List.of() : cachedPaths(context, ledger, caching, replayBudget);
  }

  private List<CachedPath> cachedPaths(
      Context context, Ledger ledger, Caching caching, ReplayBufferBudget replayBudget) {
    var shared =
        new CachedPath.Shared(
            context,
            new CacheClient(caching.topology(), caching.settings()),
            caching.drain(),
            caching.sieves(),
            ledger,
            new Lookups(
                context, ledger.reader(), errand -> pathOf(errand.target()).submit(errand), splits),
            direct,
            stamper,
            replayBudget,
            new Semaphore(1));
    return caching.topology().partitions().stream().map(p -> new CachedPath(p, shared)).toList();
  }

  @Override
  public Future<Answer> answer(Request request) {
    var waiter = new Waiter(1, System.nanoTime());
    submit(ticket(request, waiter, 0));
    return waiter.onlyAnswer();
  }

  @Override
  public Future<List<Answer>> answerAll(List<? extends Request> requests) {
    return answerInRuns(requests, System.nanoTime());
  }

  private Future<List<Answer>> answerInRuns(List<? extends Request> requests, long receivedNanos) {
    int length = firstRun(requests);
    var waiter = new Waiter(length, receivedNanos);
    var tickets = new ArrayList<Ticket>(length);
    for (int i = 0; i < length; i++) {
      tickets.add(ticket(requests.get(i), waiter, i));
    }
    submit(tickets);
    if (length == requests.size()) {
      return waiter.allAnswers();
    }
    return waiter
        .allAnswers()
        .compose(
            first ->
                answerInRuns(requests.subList(length, requests.size()), receivedNanos)
                    .map(rest -> Stream.concat(first.stream(), rest.stream()).toList()));
  }

  /** A tap may have to be sent twice, so a user's next one on that target waits for its answer. */
  private static int firstRun(List<? extends Request> requests) {
    record Tapper(int type, String id, String user) {}
    var tappers = new HashSet<Tapper>();
    int length = 0;
    for (Request request : requests) {
      if (request instanceof Request.React tap
          && !tappers.add(new Tapper(tap.type().id(), tap.id(), tap.user()))) {
        break;
      }
      length++;
    }
    return length;
  }

  private Ticket ticket(Request request, Waiter waiter, int position) {
    Change change = stamper.stamp(request);
    if (change == null) {
      return new Ticket(request, request.type().target(request.id()), null, waiter, position);
    }
    heat.add(change.target());
    return new Ticket(request, change.target(), change, waiter, position);
  }

  private void submit(Ticket ticket) {
    if (partitions.isEmpty()) {
      direct.submit(Errand.of(ticket));
    } else {
      splits.route(ticket);
    }
  }

  /** The writes to one target travel together, which keeps their order. */
  private void submit(List<Ticket> tickets) {
    if (partitions.isEmpty()) {
      Errand.group(tickets).forEach(direct::submit);
    } else if (tickets.isEmpty() || tickets.get(0).change() == null) {
      tickets.forEach(splits::route);
    } else {
      Errand.group(tickets).forEach(splits::route);
    }
  }

  private CachedPath pathOf(Target target) {
    return target.partitionAmong(partitions);
  }

  /** Stores what it keeps from here, without waiting for the drain any longer. */
  public void stopRelyingOnRedis() {
    partitions.forEach(path -> path.kept().lostSight());
  }
}
