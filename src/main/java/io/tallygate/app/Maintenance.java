package io.tallygate.app;

import io.tallygate.api.auth.BanList;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.Secret;
import io.tallygate.config.Settings;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.clockskew.FutureDatedTapCache;
import io.tallygate.counters.clockskew.FutureDatedTapStore;
import io.tallygate.counters.replay.ReplayBufferBudget;
import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.store.DeferredChangeStore;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.features.Feature;
import io.tallygate.features.rankings.Rankings;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.backlog.BacklogMonitor;
import io.tallygate.ops.backlog.DrainBarrier;
import io.tallygate.ops.derived.BackfillJob;
import io.tallygate.ops.derived.DerivationCatalog;
import io.tallygate.ops.derived.RefreshWorker;
import io.tallygate.ops.erasure.EraseJob;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.reconcile.ReconcileScheduler;
import io.tallygate.ops.reconcile.Reconciler;
import io.tallygate.ops.retention.Purger;
import io.tallygate.ops.summary.DailySummaryJob;
import io.tallygate.ops.summary.SummaryWebhook;
import io.tallygate.ops.targets.CommentTargetUpdater;
import io.tallygate.ops.targets.DeleteJob;
import io.tallygate.ops.targets.MergeTargetsJob;
import io.tallygate.ops.targets.ReactionMover;
import io.tallygate.ops.targets.TargetEmptier;
import io.tallygate.ops.users.MergeUsersJob;
import io.tallygate.platform.async.BackgroundLoops;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Wires what a gateway does in the background besides draining: jobs, purges and heartbeats. */
final class Maintenance {
  private static final Duration EPOCH_CHECK_INTERVAL = Duration.ofSeconds(2);

  private final JobRunner jobs;
  private final BacklogMonitor backlog;
  private final BanList bans;
  private final BackgroundLoops loops;

  Maintenance(
      Context context,
      LiveSettings live,
      Stores stores,
      ReplayBufferBudget replayBudget,
      List<Feature> features,
      Rankings rankings,
      FutureDatedTapCache futureDatedTaps,
      BanList bans) {
    Settings settings = live.get();
    TypeRegistry types = settings.types();
    Database database = stores.database();
    var inspector = new CacheInspector(stores.topology());
    var summary = new DailySummaryJob(database, types, rankings);
    var barrier = new DrainBarrier(context.owner(), database, inspector);
    var mover = new ReactionMover(database, stores.changes(), stores.fingerprints(), types);

    TargetEmptier emptier = stores.emptierOn(context, types);
    this.jobs =
        new JobRunner(
            context,
            database,
            List.of(
                new Reconciler(database, inspector),
                summary,
                new EraseJob(context, stores.changes(), mover, barrier, emptier, types.userType()),
                new DeleteJob(emptier),
                new MergeTargetsJob(database, barrier, mover, emptier),
                new MergeUsersJob(database, barrier, mover, emptier.metadata()),
                new BackfillJob(context.owner(), database)));
    this.bans = bans;
    this.backlog =
        new BacklogMonitor(
            context, database, inspector, replayBudget, stores.listeners(), settings.partitions());
    this.loops = new BackgroundLoops(context);

    var purges = new ArrayList<>(List.of(FutureDatedTapStore.PURGE, AutoSharder.PURGE));
    features.forEach(feature -> purges.addAll(feature.purges()));
    var epochs = new EpochStore(database);
    loops.add(new Purger(database, inspector, purges)::step);
    loops.add(() -> epochs.abandonOverdue().otherwiseEmpty().map(EPOCH_CHECK_INTERVAL));
    loops.add(new DeferredChangeStore(database, stores.deadLetters())::step);
    loops.add(futureDatedTaps::step);
    loops.add(bans::step);
    loops.add(new DerivationCatalog(database, types)::step);
    for (StaleQueue queue : StaleQueue.values()) {
      loops.add(new RefreshWorker(database, queue)::step);
    }
    if (types.counters().anyMatch(counter -> counter.options().likes() != null)) {
      loops.add(new CommentTargetUpdater(emptier)::step);
    }
    loops.add(summary::startIfDue);
    settings.reconcileAt().ifPresent(at -> loops.add(new ReconcileScheduler(jobs, at)::step));
    Secret firstUrl = settings.summaryWebhook().orElse(null);
    if (firstUrl != null) {
      Supplier<Secret> url = () -> live.get().summaryWebhook().orElse(firstUrl);
      loops.add(new SummaryWebhook(context.owner(), database, url)::step);
    }
    features.forEach(feature -> feature.addBackgroundWork(loops, context));
  }

  JobRunner jobs() {
    return jobs;
  }

  BacklogMonitor backlog() {
    return backlog;
  }

  /** The bans are read before the gateway listens, unless PostgreSQL is away. */
  Future<?> start() {
    return Future.all(backlog.start(), bans.step()).onSuccess(read -> loops.start());
  }

  Future<?> stop() {
    loops.stop();
    jobs.stop();
    return backlog.stop();
  }
}
