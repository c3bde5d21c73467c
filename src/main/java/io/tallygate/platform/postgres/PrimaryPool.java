package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.SqlConnection;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * The connections to one primary. The health probe has a connection of its own, so that a busy pool
 * is not mistaken for a dead server.
 *
 * <p>Vert.x cannot evict one connection from a pool. So if one is unusable, all are closed, and
 * {@link Database} connects again.
 */
final class PrimaryPool {
  private static final SqlStatement TRY_COMMIT = SqlStatement.load("platform/postgres/try_commit");
  private static final SqlStatement SET_WORKER_PLANS =
      SqlStatement.load("platform/postgres/set_worker_plans");
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

  /** Longer than read_state.sql takes to notice a hung commit, so those do not pile up. */
  private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(3);

  private static final String READ_ONLY_TRANSACTION = "25006";

  private final PostgresPoolFactory endpoint;
  private final Pool probe;
  private final String synchronousCommit;
  private final boolean behindPooler;
  private final boolean distributed;
  private final Pool workerProbe;
  private final Pool connections;
  private final Pool pool;
  private final Promise<Throwable> broken = Promise.promise();
  private volatile boolean synchronousCommitChanged;
  private volatile boolean distributionChanged;

  private PrimaryPool(PostgresPoolFactory endpoint, Pool probe, PostgresServerState state) {
    this.endpoint = endpoint;
    this.probe = probe;
    this.synchronousCommit = state.synchronousCommit();
    this.behindPooler = state.behindPooler() || endpoint.settings().behindPooler();
    this.distributed = state.distributed();
    this.workerProbe = endpoint.pool(1, false).build();
    this.connections =
        endpoint
            .pool(Math.max(1, endpoint.settings().connections() - 1), !behindPooler)
            .withConnectHandler(this::setUp)
            .build();
    this.pool = behindPooler ? new TransactionPoolerClient(connections, null) : connections;
  }

  /** Fails unless the server answers promptly, takes writes and commits them. */
  static Future<PrimaryPool> open(PostgresPoolFactory endpoint) {
    Pool probe = endpoint.pool(1, false).build();
    return inspect(endpoint, probe)
        .onFailure(cause -> probe.close())
        .map(state -> new PrimaryPool(endpoint, probe, state))
        .compose(PrimaryPool::closeUnlessItCommits);
  }

  private Future<PrimaryPool> closeUnlessItCommits() {
    return openConnection().compose(opened -> tryCommit()).onFailure(cause -> close()).map(this);
  }

  PostgresPoolFactory endpoint() {
    return endpoint;
  }

  boolean isBehindPooler() {
    return behindPooler;
  }

  /** Every statement that runs through this pool has our session settings. */
  Pool pool() {
    return pool;
  }

  boolean isDistributed() {
    return distributed;
  }

  /** It connects only when it is used, which is only on Citus. */
  Pool workerProbe() {
    return workerProbe;
  }

  <T> Future<T> run(Function<SqlClient, Future<T>> work) {
    return work.apply(inDialect(pool));
  }

  <T> Future<T> pipeline(Function<SqlClient, Future<T>> work) {
    return pool instanceof TransactionPoolerClient client
        ? client.pipeline(pinned -> work.apply(inDialect(pinned)))
        : pool.withConnection(connection -> work.apply(inDialect(connection)));
  }

  <T> Future<T> transaction(Function<SqlClient, Future<T>> work) {
    return pool.withTransaction(
        open -> TransactionClient.run(open, transaction -> begin(inDialect(transaction), work)));
  }

  private static <T> Future<T> begin(SqlClient transaction, Function<SqlClient, Future<T>> work) {
    return SET_WORKER_PLANS.runOnCitus(transaction).compose(set -> work.apply(transaction));
  }

  private SqlClient inDialect(SqlClient client) {
    return distributed ? new CitusClient(client) : client;
  }

  /** Fails unless the server is still usable, and the pool has or can open a connection. */
  Future<?> check() {
    return inspect(endpoint, probe)
        .onSuccess(
            state -> {
              synchronousCommitChanged = !state.synchronousCommit().equals(synchronousCommit);
              distributionChanged = state.distributed() != distributed;
            })
        .compose(state -> connections.size() > 0 ? succeededFuture() : openConnection());
  }

  /** Whether new connections would differ from these, as they do after a password rotation. */
  boolean isOutdated(PostgresSettings latest) {
    return !endpoint.settings().withReplica(latest.replica()).equals(latest)
        || distributionChanged
        || (synchronousCommitChanged && !behindPooler);
  }

  /** Completes with the cause, on any thread, if the pool is closed as unusable. */
  Future<Throwable> broken() {
    return broken.future();
  }

  /** A write that is refused as read-only shows that the server is not the primary any more. */
  void onWorkFailed(Throwable cause) {
    if (cause instanceof PgException error && error.getSqlState().equals(READ_ONLY_TRANSACTION)) {
      discard(readOnly(endpoint));
    }
  }

  /** Does not wait, because closing a connection to a frozen server takes a whole read timeout. */
  void close() {
    probe.close();
    workerProbe.close();
    connections.close();
  }

  /** Reads the state of the server, and fails unless it can take writes. */
  private static Future<PostgresServerState> inspect(PostgresPoolFactory endpoint, Pool probe) {
    return probe
        .withConnection(open -> Timeouts.within(PROBE_TIMEOUT, readState(endpoint, open)))
        .recover(cause -> failedFuture(explain(cause)));
  }

  /** When a pool cannot lend a connection in time, its whole message is "Timeout". */
  static Throwable explain(Throwable cause) {
    return "Timeout".equals(cause.getMessage()) ? new TimeoutException() : cause;
  }

  private static Future<PostgresServerState> readState(
      PostgresPoolFactory endpoint, SqlConnection probe) {
    return PostgresServerState.of(probe).compose(state -> requireUsable(endpoint, probe, state));
  }

  private static Future<PostgresServerState> requireUsable(
      PostgresPoolFactory endpoint, SqlConnection probe, PostgresServerState state) {
    if (state.writable()) {
      return state.commitsHang() ? failedFuture(commitsHang(endpoint)) : succeededFuture(state);
    }
    // A session that began while the database was read-only stays read-only, and a pooler would
    // reuse it. PgBouncer drops a session whose client disconnects in a transaction, so open one.
    Future<?> left = state.behindPooler() ? probe.query("BEGIN").execute() : succeededFuture();
    return left.transform(ended -> failedFuture(readOnly(endpoint)));
  }

  private Future<Void> openConnection() {
    return connections
        .getConnection()
        .compose(SqlConnection::close)
        .recover(cause -> failedFuture(broken().isComplete() ? broken().result() : explain(cause)));
  }

  /** An SQL error counts as success, because the table is missing before the first migration. */
  private Future<?> tryCommit() {
    return Timeouts.within(COMMIT_TIMEOUT, TRY_COMMIT.runAll(pool))
        .recover(cause -> cause instanceof PgException ? succeededFuture() : failedFuture(cause))
        .recover(
            cause ->
                failedFuture(cause instanceof TimeoutException ? commitsHang(endpoint) : cause));
  }

  /** Prepares a new connection. In a connect handler, {@code close} hands it to the pool. */
  private void setUp(SqlConnection opened) {
    Future<?> ready =
        behindPooler
            ? succeededFuture()
            : PostgresServerState.of(opened).compose(state -> applySettings(opened, state));
    ready.onFailure(this::discard).onComplete(ended -> opened.close());
  }

  private Future<?> applySettings(SqlConnection opened, PostgresServerState state) {
    if (state.behindPooler()) {
      return failedFuture(new UnavailableException(endpoint.host() + " has become a pooler"));
    }
    return state.writable()
        ? opened.query(SessionSettings.FOR_SESSION).execute()
        : failedFuture(readOnly(endpoint));
  }

  private void discard(Throwable cause) {
    if (broken.tryComplete(cause)) {
      close();
    }
  }

  private static UnavailableException readOnly(PostgresPoolFactory endpoint) {
    return new UnavailableException(endpoint.host() + " is read-only");
  }

  private static UnavailableException commitsHang(PostgresPoolFactory endpoint) {
    return new UnavailableException(
        "commits hang on " + endpoint.host() + ", as they do while a synchronous standby is down");
  }
}
