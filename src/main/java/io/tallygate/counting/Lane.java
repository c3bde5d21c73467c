package io.tallygate.counting;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.cache.Cache;
import io.tallygate.counting.Answers.Certainty;
import io.tallygate.drain.DrainVerticle;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.sieve.SieveVerticle;
import io.tallygate.store.Ledger;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One event loop's way to the stores. It shares no queue and no Redis connection with another. */
public final class Lane implements Counting {
  private final Context context;
  private final Custody custody;
  private final Stamper stamper = new Stamper();
  private final DirectPath direct;
  private final List<CachedPath> partitions;

  /** The Redis side of a gateway that has one. */
  public record Caching(
      Topology topology, RedisSettings settings, DrainVerticle drain, SieveVerticle sieves) {}

  /** Must be called on the event loop that will use it. */
  public Lane(Context context, Ledger ledger, @Nullable Caching caching, Custody custody) {
    this.context = context;
    this.custody = custody;
    this.direct =
        new DirectPath(
            context, ledger, stamper, caching == null ? Certainty.SURE : Certainty.DEGRADED);
    this.partitions = caching == null ? List.of() : cachedPaths(ledger, caching);
  }

  private List<CachedPath> cachedPaths(Ledger ledger, Caching caching) {
    var cache = new Cache(caching.topology(), caching.settings());
    var lookups = new Lookups(context, ledger.reader(), this::submit);
    var shared =
        new CachedPath.Shared(
            context,
            cache,
            caching.drain(),
            caching.sieves(),
            ledger,
            lookups,
            direct,
            stamper,
            custody,
            new Semaphore(1));
    return caching.topology().partitions().stream().map(p -> new CachedPath(p, shared)).toList();
  }

  @Override
  public Future<Answer> answer(Request request) {
    Ticket ticket = ticket(request);
    submit(Errand.of(ticket));
    return ticket.answer();
  }

  @Override
  public Future<List<Answer>> answerAll(List<? extends Request> requests) {
    List<Ticket> tickets = requests.stream().map(this::ticket).toList();
    Future<?> answered = succeededFuture();
    for (List<Ticket> run : runs(tickets)) {
      answered = answered.compose(previous -> submitAll(run));
    }
    return answered.map(all -> tickets.stream().map(ticket -> ticket.answer().result()).toList());
  }

  /** A tap may have to be sent twice, so a user's next one on that target waits for its answer. */
  private static List<List<Ticket>> runs(List<Ticket> tickets) {
    record Tapper(Target target, String user) {}
    var runs = new ArrayList<List<Ticket>>();
    var tappers = new HashSet<Tapper>();
    int first = 0;
    for (int i = 0; i < tickets.size(); i++) {
      if (tickets.get(i).change() instanceof Change.Tap tap
          && !tappers.add(new Tapper(tap.target(), tap.user()))) {
        runs.add(tickets.subList(first, i));
        first = i;
        tappers.retainAll(Set.of(new Tapper(tap.target(), tap.user())));
      }
    }
    runs.add(tickets.subList(first, tickets.size()));
    return runs;
  }

  private Future<?> submitAll(List<Ticket> tickets) {
    Errand.merge(Lists.transform(tickets, Errand::of)).forEach(this::submit);
    return Future.all(Lists.transform(tickets, Ticket::answer));
  }

  private Ticket ticket(Request request) {
    return new Ticket(request, stamper.stamp(request));
  }

  private void submit(Errand errand) {
    if (partitions.isEmpty()) {
      direct.submit(errand);
    } else {
      partitions.get(errand.target().placement() % partitions.size()).submit(errand);
    }
  }

  /** Stores what it keeps from here, without waiting for the drain any longer. */
  public void stopRelyingOnRedis() {
    partitions.forEach(path -> path.kept().lostSight());
  }
}
