package io.tallygate.app;

import io.tallygate.api.Gate;
import io.tallygate.config.Secret;
import io.tallygate.counters.Counting;
import io.tallygate.counters.cache.CacheWriteThrough;
import io.tallygate.counters.clockskew.ClockSkewCorrector;
import io.tallygate.counters.clockskew.FutureDatedTapCache;
import io.tallygate.counters.clockskew.FutureDatedTapStore;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.Ledger;
import io.tallygate.features.comments.CommentRoutes;
import io.tallygate.features.comments.CommentService;
import io.tallygate.features.events.EventLog;
import io.tallygate.features.events.EventRoutes;
import io.tallygate.features.exact.ExactCounterService;
import io.tallygate.features.exact.ExactIncrementWriter;
import io.tallygate.features.exact.ExactRoutes;
import io.tallygate.features.exact.HoldExpirer;
import io.tallygate.features.trending.GainRecorder;
import io.tallygate.features.trending.RankingCache;
import io.tallygate.features.trending.TrendingRoutes;
import io.tallygate.model.CounterKind;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.erasure.EraseJob;
import io.tallygate.ops.summary.SummaryJob;
import io.tallygate.ops.summary.SummaryWebhook;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.ReadQueue;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Wires in what a like does not need: exact counters, comments, trending, events and summaries. */
final class Features {
  private final TypeRegistry types;
  private final Stores stores;
  private final Context home;
  private final RankingCache rankings;
  private final FutureDatedTapCache earlyTaps;

  /** The shared parts run on this context. */
  Features(Context home, TypeRegistry types, Stores stores) {
    this.home = home;
    this.types = types;
    this.stores = stores;
    this.rankings = new RankingCache(home, stores.ledger().database());
    this.earlyTaps = new FutureDatedTapCache(stores.ledger().database());
  }

  static ChangeListeners journal(TypeRegistry types) {
    return ChangeListeners.of(types, EventLog::record, GainRecorder::add);
  }

  Maintenance.Chores chores(Optional<Supplier<Secret>> webhook) {
    Database database = stores.ledger().database();
    var summary = new SummaryJob(database, types, rankings);
    var steps = new ArrayList<Supplier<Future<Duration>>>();
    steps.add(summary::startIfDue);
    steps.add(earlyTaps::step);
    webhook.ifPresent(url -> steps.add(new SummaryWebhook(home.owner(), database, url)::step));
    if (hasExactCounters()) {
      steps.add(new HoldExpirer(backend(home))::step);
    }
    return new Maintenance.Chores(
        List.of(
            HoldExpirer.PURGE,
            GainRecorder.PURGE,
            GainRecorder.PURGE_RECENT,
            FutureDatedTapStore.PURGE,
            EventLog.PUBLISH,
            EventLog.PURGE,
            AutoSharder.PURGE),
        steps,
        List.of(summary, new EraseJob(home, stores.ledger(), stores.topology())));
  }

  RankingCache rankings() {
    return rankings;
  }

  /** Must be called on the event loop that will use the result. */
  OnLoop on(Context loop, Counting fastPath, ReadQueue reads) {
    GroupCommit.Backend backend = backend(loop);
    var service = new ExactCounterService(backend);
    return new OnLoop(
        new ClockSkewCorrector(
            hasExactCounters() ? new ExactIncrementWriter(fastPath, service) : fastPath,
            earlyTaps,
            new ReadQueue(loop, backend.database())),
        (routes, gate) -> {
          new ExactRoutes(gate, fastPath, service).addTo(routes);
          new CommentRoutes(gate, new CommentService(backend), reads).addTo(routes);
          new TrendingRoutes(gate, rankings).addTo(routes);
          new EventRoutes(gate, reads).addTo(routes);
        });
  }

  /** One event loop's share. */
  record OnLoop(Counting counting, BiConsumer<Routes, Gate> routes) {}

  private GroupCommit.Backend backend(Context context) {
    Ledger ledger = stores.ledger();
    return new GroupCommit.Backend(
        context, ledger.database(), ledger.journal(), new CacheWriteThrough(stores.topology()));
  }

  private boolean hasExactCounters() {
    return types.counters().anyMatch(counter -> counter.kind() == CounterKind.EXACT);
  }
}
