package io.tallygate.gateway;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.tallygate.admin.AdminServer;
import io.tallygate.admin.Gauges;
import io.tallygate.admin.Health;
import io.tallygate.cache.Survey;
import io.tallygate.console.Console;
import io.tallygate.counting.Custody;
import io.tallygate.counting.Heat;
import io.tallygate.counting.Lane;
import io.tallygate.drain.DrainVerticle;
import io.tallygate.limits.Limiter;
import io.tallygate.redis.Topology;
import io.tallygate.settings.LiveSettings;
import io.tallygate.settings.RedisSettings;
import io.tallygate.settings.Settings;
import io.tallygate.settings.SettingsException;
import io.tallygate.shards.Balancer;
import io.tallygate.sieve.SieveVerticle;
import io.tallygate.store.Ledger;
import io.tallygate.support.Deadline;
import io.tallygate.support.Outage;
import io.tallygate.support.Polling;
import io.tallygate.support.Routine;
import io.tallygate.tokens.Tokens;
import io.tallygate.upkeep.Upkeep;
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
  private final Custody custody = new Custody();
  private final Heat heat = new Heat();
  private final Balancer balancer;
  private final Routine balancing;
  private final Health health;
  private final Tokens tokens;
  private final Kinds kinds;
  private final Upkeep upkeep;
  private final List<LoopVerticle> loops = new ArrayList<>();

  private Gateway(Context context, LiveSettings live, boolean open, Stores stores) {
    this.vertx = context.owner();
    this.context = context;
    this.live = live;
    this.settings = live.get();
    this.open = open;
    this.ledger = stores.ledger();
    Topology topology = stores.topology();
    RedisSettings redis = settings.redis();
    this.caching =
        topology == null || redis == null
            ? null
            : new Lane.Caching(
                topology,
                redis,
                new DrainVerticle(topology, redis, ledger),
                new SieveVerticle(topology, redis, ledger.database()));
    this.balancer =
        new Balancer(
            vertx,
            settings.sharding(),
            ledger.database(),
            topology,
            heat,
            partition -> requireNonNull(caching).drain().wake(partition));
    this.balancing = new Routine(context, balancer::step);
    this.health = new Health(ledger.database(), topology);
    this.tokens = new Tokens(vertx, settings.jwt());
    this.kinds = new Kinds(context, settings.model(), stores);
    this.upkeep =
        new Upkeep(
            context,
            ledger,
            new Survey(topology),
            custody,
            settings.reconcileAt(),
            kinds.chores(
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
        .compose(started -> upkeep.start())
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
        new LoopVerticle.Shared(
            live,
            open,
            ledger.database(),
            health,
            tokens,
            kinds,
            loop -> new Lane(loop, ledger, caching, custody, heat),
            Limiter.family(settings.limits(), caching == null ? null : caching.topology()));
    for (int i = 0; i < settings.eventLoops(); i++) {
      loops.add(new LoopVerticle(shared));
    }
    return Future.all(loops.stream().map(vertx::deployVerticle).toList());
  }

  private Future<?> startAdmin() {
    Topology topology = caching == null ? null : caching.topology();
    var gauges = new Gauges(ledger, upkeep, custody, topology, settings.redis());
    var console =
        new Console(vertx, settings.model(), loops.get(0).inspection(), kinds.rankings(), open);
    var parts =
        new AdminServer.Parts(health, gauges, ledger, upkeep, settings.model(), balancer, console);
    return new AdminServer(() -> live.get().adminKeys(), open)
        .listen(vertx, settings.adminListen(), parts);
  }

  /** It goes on while the gateway stops, when a store may still need a new password. */
  private void startReloading() {
    var reloader = new SecretReloader(vertx, live, tokens, loops.get(0).listener());
    new Routine(context, reloader::step).wake();
  }

  private static <T> Future<T> naming(String setting, HostAndPort address, Future<T> listening) {
    return listening.recover(
        cause ->
            failedFuture(
                new SettingsException(
                    setting + " is \"" + address + "\": " + Outage.describe(cause))));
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
    loops.forEach(LoopVerticle::endKeepAlive);
    health.setServing(false);
    balancing.stop();
    return Deadline.after(vertx, settings.shutdownDelay())
        .compose(waited -> Future.join(loops.stream().map(LoopVerticle::stopListening).toList()))
        .transform(closed -> allStored(WAIT_FOR_DRAIN))
        .compose(stored -> stored ? succeededFuture(true) : rescue())
        .eventually(upkeep::stop)
        .eventually(this::stopDraining);
  }

  private Future<?> stopDraining() {
    return caching == null ? succeededFuture() : vertx.undeploy(caching.drain().deploymentID());
  }

  private Future<Boolean> rescue() {
    loops.forEach(LoopVerticle::stopRelyingOnRedis);
    return allStored(WAIT_FOR_RESCUE)
        .onSuccess(
            stored -> {
              if (!stored) {
                log.error("Stopping with {} changes that only Redis may have", custody.changes());
              }
            });
  }

  private Future<Boolean> allStored(Duration limit) {
    return Polling.until(vertx, limit, () -> succeededFuture(custody.changes() == 0));
  }
}
