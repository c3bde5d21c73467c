package io.tallygate.app;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.live.StreamLimits;
import io.tallygate.config.HttpSettings;
import io.tallygate.config.LiveSettings;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Polling;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a gateway's parts, and stops them in order. All its methods are called on one context. */
public final class Gateway {
  private static final Logger log = LoggerFactory.getLogger(Gateway.class);
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(4);
  private static final Duration REPLAY_TIMEOUT = Duration.ofSeconds(10);

  private final Context context;
  private final Components shared;
  private final BackgroundLoop sharding;
  private final Listeners listeners;
  private final StreamLimits streamLimits;

  private Gateway(Context context, Components shared) {
    this.context = context;
    this.shared = shared;
    this.sharding = new BackgroundLoop(context, shared.sharder::step);
    this.listeners = new Listeners(context.owner(), shared.settings);
    this.streamLimits = new StreamLimits(shared.settings.http().maxStreams());
  }

  /** If {@code open}, a caller with no credentials is a service and an admin. */
  public static Future<Gateway> start(Context context, LiveSettings settings, boolean open) {
    return Stores.open(context.owner(), settings)
        .map(stores -> new Components(context, settings, open, stores))
        .compose(shared -> new Gateway(context, shared).start());
  }

  private Future<Gateway> start() {
    HttpSettings http = shared.open ? shared.settings.http().uncached() : shared.settings.http();
    return shared
        .backend
        .start()
        .compose(started -> shared.maintenance.start())
        .onSuccess(started -> sharding.wake())
        .onSuccess(started -> shared.replica.start())
        .compose(
            started ->
                context.owner().executeBlocking(() -> new PublicRouteTable(shared, streamLimits)))
        .compose(table -> listeners.openPublic(http, table::build))
        .compose(started -> listeners.openAdmin(new AdminRouteTable(shared, context).build()))
        .onSuccess(started -> onListening())
        .map(this);
  }

  private void onListening() {
    var reloader = new SecretReloader(context.owner(), shared.live, shared.tokens, listeners);
    // This loop is never stopped, because a store may need a new password during the shutdown.
    new BackgroundLoop(context, reloader::step).wake();
    shared.health.setServing(true);
    log.info(
        "Serving on {}, with admin on {}", shared.settings.listen(), shared.settings.adminListen());
  }

  /** Fails if PostgreSQL, unavailable at the start, turns out to disagree with the settings. */
  public Future<Void> misconfigured() {
    return shared.stores.database().misconfigured();
  }

  /**
   * Turns readiness off, asks clients to leave, finishes their requests, and waits until every
   * acknowledged change is stored. Returns whether that worked. If not, PostgreSQL is unavailable,
   * and only Redis has the rest.
   */
  public Future<Boolean> stop() {
    log.info("Stopping");

    shared.health.setServing(false);
    sharding.stop();
    return listeners
        .closePublic(streamLimits::close)
        .transform(closed -> allStored(DRAIN_TIMEOUT))
        .compose(stored -> stored ? succeededFuture(true) : replayTheRest())
        .eventually(shared.maintenance::stop)
        .eventually(shared.backend::stop);
  }

  private Future<Boolean> replayTheRest() {
    shared.backend.replayAll();
    return allStored(REPLAY_TIMEOUT)
        .onSuccess(
            stored -> {
              if (!stored) {
                log.error(
                    "Stopping with {} changes that only Redis may have",
                    shared.replayBudget.changes());
              }
            });
  }

  private Future<Boolean> allStored(Duration timeout) {
    return Polling.until(
        context.owner(), timeout, () -> succeededFuture(shared.replayBudget.changes() == 0));
  }
}
