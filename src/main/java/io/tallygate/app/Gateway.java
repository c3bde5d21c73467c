package io.tallygate.app;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.tallygate.api.auth.TokenCache;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.RedisSettings;
import io.tallygate.config.Settings;
import io.tallygate.config.SettingsException;
import io.tallygate.counters.HotKeyTracker;
import io.tallygate.counters.Lane;
import io.tallygate.counters.ReplayBufferBudget;
import io.tallygate.counters.bloom.BloomFilterBuilder;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.drain.DrainVerticle;
import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.store.Ledger;
import io.tallygate.ops.admin.AdminServer;
import io.tallygate.ops.admin.HealthCheck;
import io.tallygate.ops.admin.StatusGauges;
import io.tallygate.ops.console.ConsoleRoutes;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A whole gateway. All its methods are called on one context. */
public final class Gateway {
  private static final Logger log = LoggerFactory.getLogger(Gateway.class);
  private static final Duration WAIT_FOR_DRAIN = Duration.ofSeconds(4);
  private static final Duration WAIT_FOR_RESCUE = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final Context context;
  private final LiveSettings live;

  /** As they were at the start. Secrets may have changed since, and come from {@link #live}. */
  private final Settings settings;

  private final boolean open;
  private final Ledger ledger;
  private final Lane.@Nullable Caching caching;
  private final ReplayBufferBudget replayBudget = new ReplayBufferBudget();
  private final HotKeyTracker hotKeys = new HotKeyTracker();
  private final AutoSharder sharder;
  private final BackgroundLoop balancing;
  private final HealthCheck health;
  private final TokenCache tokens;
  private final Features features;
  private final Maintenance maintenance;
  private final List<EventLoopVerticle> loops = new ArrayList<>();

  private Gateway(Context context, LiveSettings live, boolean open, Stores stores) {
    this.vertx = context.owner();
    this.context = context;
    this.live = live;
    this.settings = live.get();
    this.open = open;
    this.ledger = stores.ledger();
    RedisTopology topology = stores.topology();
    RedisSettings redis = settings.redis();
    this.caching =
        topology == null || redis == null
            ? null
            : new Lane.Caching(
                topology,
                redis,
                new DrainVerticle(topology, redis, ledger),
                new BloomFilterBuilder(topology, redis, ledger.database()));
    this.sharder =
        new AutoSharder(
            vertx,
            settings.sharding(),
            ledger.database(),
            topology,
            hotKeys,
            partition -> requireNonNull(caching).drain().wake(partition));
    this.balancing = new BackgroundLoop(context, sharder::step);
    this.health = new HealthCheck(ledger.database(), topology);
    this.tokens = new TokenCache(vertx, settings.jwt());
    this.features = new Features(context, settings.types(), stores);
    this.maintenance =
        new Maintenance(
            context,
            ledger,
            new CacheScanner(topology),
            replayBudget,
            settings.reconcileAt(),
            features.chores(
                settings
                    .summaryWebhook()
                    .map(first -> () -> live.get().summaryWebhook().orElse(first))));
  }

  /** If {@code open}, a caller with no credentials is a service and an admin. */
  public static Future<Gateway> start(Context context, LiveSettings settings, boolean open) {
    return Stores.open(context.owner(), settings)
        .compose(stores -> new Gateway(context, settings, open, stores).start());
  }

  private Future<Gateway> start() {
    return startWorkers()
        .compose(started -> maintenance.start())
        .onSuccess(started -> balancing.wake())
        .compose(started -> naming("listen", settings.listen(), startLoops()))
        .compose(started -> naming("adminListen", settings.adminListen(), startAdmin()))
        .onSuccess(started -> startReloading())
        .onSuccess(started -> health.setServing(true))
        .onSuccess(
            started ->
                log.info(
                    "Serving on {}, with admin on {}", settings.listen(), settings.adminListen()))
        .map(this);
  }

  private Future<?> startWorkers() {
    var worker = new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER);
    return caching == null
        ? succeededFuture()
        : Future.all(
            vertx.deployVerticle(caching.drain(), worker),
            vertx.deployVerticle(caching.sieves(), worker));
  }

  private Future<?> startLoops() {
    var shared =
        new EventLoopVerticle.Shared(
            live,
            open,
            ledger.database(),
            health,
            tokens,
            features,
            loop -> new Lane(loop, ledger, caching, replayBudget, hotKeys),
            RateLimiter.family(settings.limits(), caching == null ? null : caching.topology()));
    for (int i = 0; i < settings.eventLoops(); i++) {
      loops.add(new EventLoopVerticle(shared));
    }
    return Future.all(loops.stream().map(vertx::deployVerticle).toList());
  }

  private Future<?> startAdmin() {
    RedisTopology topology = caching == null ? null : caching.topology();
    var gauges = new StatusGauges(ledger, maintenance, replayBudget, topology, settings.redis());
    var console =
        new ConsoleRoutes(
            vertx, settings.types(), loops.get(0).inspection(), features.rankings(), open);
    var parts =
        new AdminServer.Parts(
            health, gauges, ledger, maintenance, settings.types(), sharder, console);
    return new AdminServer(() -> live.get().adminKeys(), open)
        .listen(vertx, settings.adminListen(), parts);
  }

  /** It goes on while the gateway stops, when a store may still need a new password. */
  private void startReloading() {
    var reloader = new SecretReloader(vertx, live, tokens, loops.get(0).listener());
    new BackgroundLoop(context, reloader::step).wake();
  }

  private static <T> Future<T> naming(String setting, HostAndPort address, Future<T> listening) {
    return listening.recover(
        cause ->
            failedFuture(
                new SettingsException(
                    setting + " is \"" + address + "\": " + OutageLog.describe(cause))));
  }

  /** Fails if PostgreSQL was away at the start, and turns out to disagree with the settings. */
  public Future<Void> misconfigured() {
    return ledger.database().misconfigured();
  }

  /**
   * Turns readiness off, asks clients to leave, finishes the requests, and waits until all that it
   * acknowledged is stored. Returns whether it is: if not, PostgreSQL is away, and Redis alone has
   * the rest.
   */
  public Future<Boolean> stop() {
    log.info("Stopping");
    loops.forEach(EventLoopVerticle::endKeepAlive);
    health.setServing(false);
    balancing.stop();
    return Deadline.after(vertx, settings.shutdownDelay())
        .compose(
            waited -> Future.join(loops.stream().map(EventLoopVerticle::stopListening).toList()))
        .transform(closed -> allStored(WAIT_FOR_DRAIN))
        .compose(stored -> stored ? succeededFuture(true) : rescue())
        .eventually(maintenance::stop)
        .eventually(this::stopDraining);
  }

  private Future<?> stopDraining() {
    return caching == null ? succeededFuture() : vertx.undeploy(caching.drain().deploymentID());
  }

  private Future<Boolean> rescue() {
    loops.forEach(EventLoopVerticle::stopRelyingOnRedis);
    return allStored(WAIT_FOR_RESCUE)
        .onSuccess(
            stored -> {
              if (!stored) {
                log.error(
                    "Stopping with {} changes that only Redis may have", replayBudget.changes());
              }
            });
  }

  private Future<Boolean> allStored(Duration limit) {
    return Polling.until(vertx, limit, () -> succeededFuture(replayBudget.changes() == 0));
  }
}
