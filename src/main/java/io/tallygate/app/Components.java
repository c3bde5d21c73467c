package io.tallygate.app;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.auth.Actors;
import io.tallygate.api.auth.BanList;
import io.tallygate.api.auth.TokenCache;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.RedisSettings;
import io.tallygate.config.Settings;
import io.tallygate.counters.clockskew.FutureDatedTapCache;
import io.tallygate.counters.replay.ReplayBufferBudget;
import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.sharding.HotKeyTracker;
import io.tallygate.features.Feature;
import io.tallygate.features.rankings.Rankings;
import io.tallygate.ops.admin.HealthCheck;
import io.tallygate.ops.targets.TargetEmptier;
import io.tallygate.ops.targets.TargetRoutes;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Replica;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;

/** Creates the parts of a gateway that its event loops and its two listeners share. */
final class Components {
  final LiveSettings live;

  /** The settings at the start. Secrets may change later, so they come from {@link #live}. */
  final Settings settings;

  /** Whether a caller with no credentials is a service and an admin. */
  final boolean open;

  final Stores stores;
  final Replica replica;
  final ReplayBufferBudget replayBudget = new ReplayBufferBudget();
  final CounterBackend backend;
  final TokenCache tokens;
  final BanList bans;
  final HealthCheck health;
  final RequestValidator validator;
  final Rankings rankings;
  final List<Feature> features;
  final FutureDatedTapCache futureDatedTaps;
  final AutoSharder sharder;
  final Maintenance maintenance;

  Components(Context context, LiveSettings live, boolean open, Stores stores) {
    Vertx vertx = context.owner();
    Database database = stores.database();
    this.live = live;
    this.settings = live.get();
    this.open = open;
    this.stores = stores;
    this.replica = new Replica(context, database, () -> live.get().requirePostgres());
    var hotKeys = new HotKeyTracker();
    RedisSettings redis = settings.redis();
    this.backend =
        redis == null
            ? new DatabaseBackend(stores, hotKeys)
            : new RedisBackend(vertx, stores, redis, settings.eventLoops(), hotKeys, replayBudget);
    this.tokens = new TokenCache(vertx, settings.jwt());
    this.bans = new BanList(database, stores.fingerprints());
    this.health = new HealthCheck(database, replica, stores.topology(), bans);
    var actors = new Actors(stores.fingerprints(), bans);
    this.validator = new RequestValidator(settings.types(), Clock.systemUTC(), actors);
    this.rankings = new Rankings(context, database, replica);
    this.features = Features.all(settings, validator, stores, rankings);
    this.futureDatedTaps = new FutureDatedTapCache(database);
    this.sharder =
        new AutoSharder(
            vertx, settings.sharding(), database, stores.topology(), hotKeys, backend::wakeDrain);
    this.maintenance =
        new Maintenance(
            context, live, stores, replayBudget, features, rankings, futureDatedTaps, bans);
  }

  /** Each context needs its own. */
  ReplicaReadQueue readQueueOn(Context context) {
    return new ReplicaReadQueue(context, replica, new SqlReadQueue(context, stores.database()));
  }

  /** Both listeners serve some of these routes. */
  TargetRoutes targetRoutesOn(Context context) {
    TargetEmptier emptier = stores.emptierOn(context, settings.types());
    return new TargetRoutes(validator, emptier.metadata(), emptier, maintenance.jobs());
  }
}
