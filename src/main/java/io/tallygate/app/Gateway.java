package io.tallygate.app;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.ApiDocs;
import io.tallygate.api.ListRoutes;
import io.tallygate.api.ReadRoutes;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.WriteRoutes;
import io.tallygate.api.auth.Actors;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.BanList;
import io.tallygate.api.auth.TokenCache;
import io.tallygate.api.live.LiveCounts;
import io.tallygate.api.live.StreamLimits;
import io.tallygate.api.ratelimit.RateLimitedWriter;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.app.CounterBackend.Counters;
import io.tallygate.app.dev.DemoPage;
import io.tallygate.config.HttpSettings;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.RedisSettings;
import io.tallygate.config.Settings;
import io.tallygate.counters.CounterWriter;
import io.tallygate.counters.clockskew.ClockSkewCorrector;
import io.tallygate.counters.clockskew.FutureDatedTapCache;
import io.tallygate.counters.replay.ReplayBufferBudget;
import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.sharding.HotKeyTracker;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.features.Feature;
import io.tallygate.features.comments.AuthorRoutes;
import io.tallygate.features.history.HistoryRoutes;
import io.tallygate.features.rankings.RankingRoutes;
import io.tallygate.features.rankings.Rankings;
import io.tallygate.ops.admin.AdminGuard;
import io.tallygate.ops.admin.DeadLetterRoutes;
import io.tallygate.ops.admin.HealthCheck;
import io.tallygate.ops.admin.JobRoutes;
import io.tallygate.ops.admin.MetricsEndpoint;
import io.tallygate.ops.admin.ShardRoutes;
import io.tallygate.ops.admin.StatusGauges;
import io.tallygate.ops.admin.StatusRoutes;
import io.tallygate.ops.console.ConsoleAssets;
import io.tallygate.ops.console.ConsoleRoutes;
import io.tallygate.ops.summary.DailySummaryRoutes;
import io.tallygate.ops.targets.TargetEmptier;
import io.tallygate.ops.targets.TargetRoutes;
import io.tallygate.ops.users.UserRoutes;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Replica;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A whole gateway. This class creates its parts, starts them, and stops them in order. All its
 * methods are called on one context.
 */
public final class Gateway {
  private static final Logger log = LoggerFactory.getLogger(Gateway.class);
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(4);
  private static final Duration REPLAY_TIMEOUT = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final Context context;
  private final LiveSettings live;

  /** The settings at the start. Secrets may change later, so they come from {@link #live}. */
  private final Settings settings;

  private final boolean open;
  private final Stores stores;
  private final Replica replica;
  private final ReplayBufferBudget replayBudget = new ReplayBufferBudget();
  private final CounterBackend backend;
  private final TokenCache tokens;
  private final BanList bans;
  private final HealthCheck health;
  private final RequestValidator validator;
  private final Rankings rankings;
  private final List<Feature> features;
  private final FutureDatedTapCache futureDatedTaps;
  private final Function<Context, RateLimiter> limiterOn;
  private final AutoSharder sharder;
  private final BackgroundLoop sharding;
  private final Maintenance maintenance;
  private final Listeners listeners;
  private final StreamLimits streamLimits;

  private Gateway(Context context, LiveSettings live, boolean open, Stores stores) {
    this.vertx = context.owner();
    this.context = context;
    this.live = live;
    this.settings = live.get();
    this.open = open;
    this.stores = stores;
    this.replica = new Replica(context, stores.database(), () -> live.get().requirePostgres());
    this.listeners = new Listeners(vertx, settings);
    this.streamLimits = new StreamLimits(settings.http().maxStreams());
    var hotKeys = new HotKeyTracker();
    RedisSettings redis = settings.redis();
    this.backend =
        redis == null
            ? new DatabaseBackend(stores, hotKeys)
            : new RedisBackend(vertx, stores, redis, settings.eventLoops(), hotKeys, replayBudget);
    this.tokens = new TokenCache(vertx, settings.jwt());
    this.bans = new BanList(stores.database(), stores.fingerprints());
    this.health = new HealthCheck(stores.database(), replica, stores.topology(), bans);
    var actors = new Actors(stores.fingerprints(), bans);
    this.validator = new RequestValidator(settings.types(), Clock.systemUTC(), actors);
    this.rankings = new Rankings(context, stores.database(), replica);
    this.features = Features.all(settings, validator, stores, rankings);
    this.futureDatedTaps = new FutureDatedTapCache(stores.database());
    this.limiterOn = RateLimiter.factory(settings.limits(), settings.types(), stores.topology());
    this.sharder =
        new AutoSharder(
            vertx,
            settings.sharding(),
            stores.database(),
            stores.topology(),
            hotKeys,
            backend::wakeDrain);
    this.sharding = new BackgroundLoop(context, sharder::step);
    this.maintenance =
        new Maintenance(
            context, live, stores, replayBudget, features, rankings, futureDatedTaps, bans);
  }

  /** If {@code open}, a caller with no credentials is a service and an admin. */
  public static Future<Gateway> start(Context context, LiveSettings settings, boolean open) {
    return Stores.open(context.owner(), settings)
        .compose(stores -> new Gateway(context, settings, open, stores).start());
  }

  private Future<Gateway> start() {
    HttpSettings http = open ? settings.http().uncached() : settings.http();
    return backend
        .start()
        .compose(started -> maintenance.start())
        .onSuccess(started -> sharding.wake())
        .onSuccess(started -> replica.start())
        .compose(started -> vertx.executeBlocking(this::loadPages))
        .compose(pages -> listeners.openPublic(http, loop -> publicRoutes(loop, pages)))
        .compose(started -> listeners.openAdmin(adminRoutes()))
        .onSuccess(started -> onListening())
        .map(this);
  }

  /** Reads the public listener's pages from the jar, once for all event loops. Blocks. */
  private Consumer<Routes> loadPages() {
    Consumer<Routes> docs = new ApiDocs()::addTo;
    return open ? docs.andThen(new DemoPage()::addTo) : docs;
  }

  private void onListening() {
    // This loop is never stopped, because a store may need a new password during the shutdown.
    new BackgroundLoop(context, new SecretReloader(vertx, live, tokens, listeners)::step).wake();
    health.setServing(true);
    log.info("Serving on {}, with admin on {}", settings.listen(), settings.adminListen());
  }

  /** Builds one event loop's routes. They are matched in order, so the busiest come first. */
  private Routes publicRoutes(Context loop, Consumer<Routes> pages) {
    Counters counters = backend.countersOn(loop);
    RateLimiter limiter = limiterOn.apply(loop);
    var reads = new ReplicaReadQueue(loop, replica, new SqlReadQueue(loop, stores.database()));

    var authenticator = new Authenticator(live, open, tokens, stores.fingerprints());
    Routes routes = new Routes().behind(authenticator::guard);
    new WriteRoutes(validator, new RateLimitedWriter(writerOn(loop, counters), limiter))
        .addTo(routes);
    var streams =
        new LiveCounts(
            loop, counters.reader(), authenticator, streamLimits, settings.http().idleTimeout());
    new ReadRoutes(validator, counters.reader()).addTo(routes, streams);
    listRoutes(counters, reads).addTo(routes);
    features.forEach(feature -> feature.addRoutes(routes, loop, counters.reader(), limiter, reads));
    targetRoutes(loop).addPublicTo(routes, limiter);
    pages.accept(routes);
    return routes.get("/health/ready", health::ready);
  }

  private ListRoutes listRoutes(Counters counters, ReplicaReadQueue reads) {
    return new ListRoutes(
        validator, new TargetVisibility(validator, counters.reader(), reads.primary()), reads);
  }

  private TargetRoutes targetRoutes(Context on) {
    TargetEmptier emptier = stores.emptierOn(on, settings.types());
    return new TargetRoutes(validator, emptier.metadata(), emptier, maintenance.jobs());
  }

  private CounterWriter writerOn(Context loop, Counters counters) {
    CounterWriter writer = counters.writer();
    for (Feature feature : features) {
      writer = feature.intercept(writer, loop, counters.reader());
    }
    // The corrector has a queue of its own, so that a tap does not wait behind slow pages of lists.
    var lookups = new SqlReadQueue(loop, stores.database());
    return new ClockSkewCorrector(writer, counters.reader(), futureDatedTaps, lookups);
  }

  private Routes adminRoutes() {
    Database database = stores.database();
    DeadLetterStore deadLetters = stores.deadLetters();

    var gauges =
        new StatusGauges(
            database,
            replica,
            maintenance.backlog(),
            deadLetters,
            maintenance.jobs(),
            replayBudget,
            stores.topology(),
            settings.redis());

    Routes routes =
        new Routes()
            .get("/health/live", health::live)
            .get("/health/ready", health::ready)
            .get("/metrics", new MetricsEndpoint(vertx, gauges));
    ConsoleAssets.addTo(routes, vertx);

    Routes guarded = routes.behind(new AdminGuard(live, open)::guard);
    new StatusRoutes(health, maintenance.backlog(), deadLetters, sharder).addTo(guarded);
    new JobRoutes(maintenance.jobs()).addTo(guarded);
    var reads = new ReplicaReadQueue(context, replica, new SqlReadQueue(context, database));
    new UserRoutes(vertx, bans, maintenance.jobs(), reads, settings.types().userType())
        .addTo(guarded);
    targetRoutes(context).addAdminTo(guarded);
    new ShardRoutes(validator, sharder.resharder()).addTo(guarded);
    new DeadLetterRoutes(deadLetters, settings.types()).addTo(guarded);
    new DailySummaryRoutes(database).addTo(guarded);
    Counters counters = backend.countersOn(context);
    new ConsoleRoutes(validator, counters.writer(), open)
        .addTo(
            guarded,
            new ReadRoutes(validator, counters.reader()),
            listRoutes(counters, reads),
            new RankingRoutes(validator, rankings, counters.reader()),
            new AuthorRoutes(validator, counters.reader(), reads.primary()),
            new HistoryRoutes(
                validator,
                new TargetVisibility(validator, counters.reader(), reads.primary()),
                reads,
                settings.historyZone()));
    return routes;
  }

  /** Fails if PostgreSQL, unavailable at the start, turns out to disagree with the settings. */
  public Future<Void> misconfigured() {
    return stores.database().misconfigured();
  }

  /**
   * Turns readiness off, asks clients to leave, finishes their requests, and waits until every
   * acknowledged change is stored. Returns whether that worked. If not, PostgreSQL is unavailable,
   * and only Redis has the rest.
   */
  public Future<Boolean> stop() {
    log.info("Stopping");

    health.setServing(false);
    sharding.stop();
    return listeners
        .closePublic(streamLimits::close)
        .transform(closed -> allStored(DRAIN_TIMEOUT))
        .compose(stored -> stored ? succeededFuture(true) : replayTheRest())
        .eventually(maintenance::stop)
        .eventually(backend::stop);
  }

  private Future<Boolean> replayTheRest() {
    backend.replayAll();
    return allStored(REPLAY_TIMEOUT)
        .onSuccess(
            stored -> {
              if (!stored) {
                log.error(
                    "Stopping with {} changes that only Redis may have", replayBudget.changes());
              }
            });
  }

  private Future<Boolean> allStored(Duration timeout) {
    return Polling.until(vertx, timeout, () -> succeededFuture(replayBudget.changes() == 0));
  }
}
