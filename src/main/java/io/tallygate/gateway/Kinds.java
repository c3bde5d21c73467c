package io.tallygate.gateway;

import io.tallygate.api.Gate;
import io.tallygate.cache.Postings;
import io.tallygate.comments.CommentRoutes;
import io.tallygate.comments.CommentWrites;
import io.tallygate.counting.Counting;
import io.tallygate.counting.EarlyTapCache;
import io.tallygate.counting.FastClocks;
import io.tallygate.decided.GroupCommit;
import io.tallygate.erasure.Eraser;
import io.tallygate.events.EventLog;
import io.tallygate.events.EventRoutes;
import io.tallygate.exact.ExactAdditions;
import io.tallygate.exact.ExactRoutes;
import io.tallygate.exact.Sweeper;
import io.tallygate.exact.Teller;
import io.tallygate.http.Routes;
import io.tallygate.model.Kind;
import io.tallygate.model.Model;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.QueuedReads;
import io.tallygate.settings.Secret;
import io.tallygate.shards.Balancer;
import io.tallygate.store.EarlyTaps;
import io.tallygate.store.Journal;
import io.tallygate.store.Ledger;
import io.tallygate.summary.SummaryJob;
import io.tallygate.summary.Webhook;
import io.tallygate.trending.Gains;
import io.tallygate.trending.Rankings;
import io.tallygate.trending.TrendingRoutes;
import io.tallygate.upkeep.Upkeep;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Wires in what a like does not need: exact counters, comments, trending, events and summaries. */
final class Kinds {
  private final Model model;
  private final Stores stores;
  private final Context home;
  private final Rankings rankings;
  private final EarlyTapCache earlyTaps;

  /** The shared parts run on this context. */
  Kinds(Context home, Model model, Stores stores) {
    this.home = home;
    this.model = model;
    this.stores = stores;
    this.rankings = new Rankings(home, stores.ledger().database());
    this.earlyTaps = new EarlyTapCache(stores.ledger().database());
  }

  static Journal journal(Model model) {
    return Journal.of(model, EventLog::record, Gains::add);
  }

  Upkeep.Chores chores(Optional<Supplier<Secret>> webhook) {
    Database database = stores.ledger().database();
    var summary = new SummaryJob(database, model, rankings);
    var steps = new ArrayList<Supplier<Future<Duration>>>();
    steps.add(summary::startIfDue);
    steps.add(earlyTaps::step);
    webhook.ifPresent(url -> steps.add(new Webhook(home.owner(), database, url)::step));
    if (hasExactCounters()) {
      steps.add(new Sweeper(backend(home))::step);
    }
    return new Upkeep.Chores(
        List.of(
            Sweeper.PURGE,
            Gains.PURGE,
            Gains.PURGE_RECENT,
            EarlyTaps.PURGE,
            EventLog.PUBLISH,
            EventLog.PURGE,
            Balancer.PURGE),
        steps,
        List.of(summary, new Eraser(home, stores.ledger(), stores.topology())));
  }

  Rankings rankings() {
    return rankings;
  }

  /** Must be called on the event loop that will use the result. */
  OnLoop on(Context loop, Counting fastPath, QueuedReads reads) {
    GroupCommit.Backend backend = backend(loop);
    var teller = new Teller(backend);
    return new OnLoop(
        new FastClocks(
            hasExactCounters() ? new ExactAdditions(fastPath, teller) : fastPath,
            earlyTaps,
            new QueuedReads(loop, backend.database())),
        (routes, gate) -> {
          new ExactRoutes(gate, fastPath, teller).addTo(routes);
          new CommentRoutes(gate, new CommentWrites(backend), reads).addTo(routes);
          new TrendingRoutes(gate, rankings).addTo(routes);
          new EventRoutes(gate, reads).addTo(routes);
        });
  }

  /** One event loop's share. */
  record OnLoop(Counting counting, BiConsumer<Routes, Gate> routes) {}

  private GroupCommit.Backend backend(Context context) {
    Ledger ledger = stores.ledger();
    return new GroupCommit.Backend(
        context, ledger.database(), ledger.journal(), new Postings(stores.topology()));
  }

  private boolean hasExactCounters() {
    return model.counters().anyMatch(counter -> counter.kind() == Kind.EXACT);
  }
}
