package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.SqlConnection;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one standby, shared by all threads. As in {@link PrimaryPool}, the health
 * probe has a connection of its own.
 *
 * <p>Work first waits until the standby has caught up, and does so on its own connection, because
 * one address may lead to several standbys.
 */
final class ReplicaPool {
  private static final Duration MAX_LAG = Duration.ofMillis(250);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(5);
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

  private final PostgresPoolFactory endpoint;
  private final boolean behindPooler;
  private final Pool probe;
  private final Pool pool;

  /**
   * Why a connection lacks our settings. Vert.x cannot evict it, so every check and read then
   * fails.
   */
  private volatile @Nullable Throwable setUpFailure;

  private ReplicaPool(PostgresPoolFactory endpoint, Pool probe, PostgresServerState state) {
    this.endpoint = endpoint;
    this.behindPooler = state.behindPooler() || endpoint.settings().behindPooler();
    // This gives each probe our statement timeout, so probes that hang do not pile up.
    this.probe = new TransactionPoolerClient(probe, null);
    Pool connections =
        endpoint
            .pool(endpoint.settings().connections() - 1, !behindPooler)
            .withConnectHandler(this::setUp)
            .build();
    this.pool = behindPooler ? new TransactionPoolerClient(connections, null) : connections;
  }

  /** Fails unless the server is a standby that reaches this position in time. */
  static Future<ReplicaPool> open(PostgresPoolFactory endpoint, PrimaryPosition primary) {
    Pool probe = endpoint.pool(1, false).build();
    return probe
        .withConnection(open -> Timeouts.within(PROBE_TIMEOUT, PostgresServerState.of(open)))
        .recover(cause -> failedFuture(PrimaryPool.explain(cause)))
        .onFailure(cause -> probe.close())
        .map(state -> new ReplicaPool(endpoint, probe, state))
        .compose(opened -> opened.closeUnlessCaughtUp(primary));
  }

  private Future<ReplicaPool> closeUnlessCaughtUp(PrimaryPosition primary) {
    return check(primary).compose(this::requireCaughtUp).onFailure(cause -> close()).map(this);
  }

  PostgresSettings settings() {
    return endpoint.settings();
  }

  String host() {
    return endpoint.host().toString();
  }

  /** Returns the state once the standby has caught up, or has had its time to. */
  Future<StandbyState> check(PrimaryPosition primary) {
    return Timeouts.within(PROBE_TIMEOUT, await(probe, primary))
        .recover(cause -> failedFuture(PrimaryPool.explain(cause)));
  }

  Future<Void> requireCaughtUp(StandbyState state) {
    return state == StandbyState.CAUGHT_UP
        ? succeededFuture()
        : failedFuture(new UnavailableException(host() + " " + state.describe(MAX_LAG)));
  }

  /** Runs statements on one connection, which sends each without waiting for the one before. */
  <T> Future<T> pipeline(PrimaryPosition primary, Function<SqlClient, Future<T>> work) {
    return pool.withConnection(open -> onceCaughtUp(open, primary, work));
  }

  <T> Future<T> transaction(PrimaryPosition primary, Function<SqlClient, Future<T>> work) {
    return pool.withTransaction(open -> onceCaughtUp(open, primary, work));
  }

  /** Does not wait, because closing a connection to a frozen server takes a whole read timeout. */
  void close() {
    probe.close();
    pool.close();
  }

  private <T> Future<T> onceCaughtUp(
      SqlClient connection, PrimaryPosition primary, Function<SqlClient, Future<T>> work) {
    return await(connection, primary)
        .compose(this::requireCaughtUp)
        .compose(caughtUp -> work.apply(connection));
  }

  private Future<StandbyState> await(SqlClient connection, PrimaryPosition primary) {
    Throwable failure = setUpFailure;
    if (failure != null) {
      return failedFuture(failure);
    }
    var waited = Stopwatch.createStarted();
    return Polling.every(
        endpoint.vertx(),
        POLL_INTERVAL,
        () -> StandbyState.read(connection, primary),
        state -> !state.mayCatchUp() || waited.elapsed().compareTo(MAX_LAG) >= 0);
  }

  /** Prepares a new connection. In a connect handler, {@code close} hands it to the pool. */
  private void setUp(SqlConnection opened) {
    Future<?> ready =
        behindPooler
            ? succeededFuture()
            : PostgresServerState.of(opened).compose(state -> applySettings(opened, state));
    ready.onFailure(cause -> setUpFailure = cause).onComplete(ended -> opened.close());
  }

  private Future<?> applySettings(SqlConnection opened, PostgresServerState state) {
    return state.behindPooler()
        ? failedFuture(new UnavailableException(host() + " has become a pooler"))
        : opened.query(SessionSettings.FOR_SESSION).execute();
  }
}
