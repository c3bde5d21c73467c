package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Deadline;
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
 * The connections to one primary: a pool for work, and a probe with a connection of its own, so
 * that a busy pool is not taken for a dead server.
 *
 * <p>Vert.x cannot take one connection out of a pool. So if one is unfit, all are closed, and the
 * owner connects again.
 */
final class PrimaryPool {
  private static final SqlStatement TRY_COMMIT = SqlStatement.load("platform/postgres/try_commit");
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(2);

  /**
   * It is longer than the age at which read_state.sql reports a commit, so no second one is tried.
   */
  private static final Duration COMMIT_LIMIT = Duration.ofSeconds(3);

  private static final String READ_ONLY_TRANSACTION = "25006";

  private final PostgresEndpoint endpoint;
  private final Pool probe;
  private final String synchronousCommit;
  private final boolean behindPooler;
  private final Pool connections;
  private final Pool pool;
  private final Promise<Throwable> broken = Promise.promise();
  private volatile boolean synchronousCommitChanged;

  private PrimaryPool(PostgresEndpoint endpoint, Pool probe, ServerState state) {
    this.endpoint = endpoint;
    this.probe = probe;
    this.synchronousCommit = state.synchronousCommit();
    this.behindPooler = state.behindPooler() || endpoint.settings().behindPooler();
    this.connections =
        endpoint
            .pool(Math.max(1, endpoint.settings().connections() - 1), !behindPooler)
            .withConnectHandler(this::setUp)
            .build();
    this.pool = behindPooler ? new TransactionPoolerClient(connections) : connections;
  }

  /** Fails unless the server answers promptly, takes writes and commits them. */
  static Future<PrimaryPool> open(PostgresEndpoint endpoint) {
    Pool probe = endpoint.pool(1, false).build();
    return inspect(endpoint, probe)
        .onFailure(cause -> probe.close())
        .map(state -> new PrimaryPool(endpoint, probe, state))
        .compose(
            primary ->
                primary
                    .openConnection()
                    .compose(opened -> primary.tryCommit())
                    .onFailure(cause -> primary.close())
                    .map(primary));
  }

  PostgresEndpoint endpoint() {
    return endpoint;
  }

  boolean isBehindPooler() {
    return behindPooler;
  }

  /** Whatever runs through it has our settings. */
  Pool pool() {
    return pool;
  }

  <T> Future<T> pipeline(Function<SqlClient, Future<T>> work) {
    return pool instanceof TransactionPoolerClient client
        ? client.pipeline(work)
        : pool.withConnection(work::apply);
  }

  /** Fails unless the server can still serve, which takes at least one connection for work. */
  Future<?> check() {
    return inspect(endpoint, probe)
        .onSuccess(
            state ->
                synchronousCommitChanged = !state.synchronousCommit().equals(synchronousCommit))
        .compose(state -> connections.size() > 0 ? succeededFuture() : openConnection());
  }

  /** Whether new connections would differ from these, by our settings or by the server's. */
  boolean isOutdated() {
    return endpoint.isOutdated() || (synchronousCommitChanged && !behindPooler);
  }

  /** Completes with the cause, on any thread, when the connections have been closed as unfit. */
  Future<Throwable> broken() {
    return broken.future();
  }

  /** Takes note of work that has failed. */
  void failed(Throwable cause) {
    if (cause instanceof PgException error && error.getSqlState().equals(READ_ONLY_TRANSACTION)) {
      discard(readOnly(endpoint));
    }
  }

  /** Does not wait: closing a connection to a frozen server takes until the limit on silence. */
  void close() {
    probe.close();
    connections.close();
  }

  private static Future<ServerState> inspect(PostgresEndpoint endpoint, Pool probe) {
    return probe
        .withConnection(
            connection ->
                Deadline.within(
                    ANSWER_LIMIT,
                    ServerState.of(connection)
                        .compose(state -> judge(endpoint, connection, state))))
        .recover(cause -> failedFuture(explain(cause)));
  }

  /** A pool that gets no connection in time says no more than this one word. */
  private static Throwable explain(Throwable cause) {
    return "Timeout".equals(cause.getMessage()) ? new TimeoutException() : cause;
  }

  private static Future<ServerState> judge(
      PostgresEndpoint endpoint, SqlConnection probe, ServerState state) {
    if (state.writable()) {
      return state.commitsHang() ? failedFuture(commitsHang(endpoint)) : succeededFuture(state);
    }
    // A session that began while the database was read-only stays so, and a pooler would keep it.
    // The probe is about to be closed, and PgBouncer drops a session that is left in a transaction.
    Future<?> left = state.behindPooler() ? probe.query("BEGIN").execute() : succeededFuture();
    return left.transform(ended -> failedFuture(readOnly(endpoint)));
  }

  private Future<Void> openConnection() {
    return connections
        .getConnection()
        .compose(SqlConnection::close)
        .recover(cause -> failedFuture(broken().isComplete() ? broken().result() : explain(cause)));
  }

  /** An error is an answer too: before the first migration, there is no row to lock. */
  private Future<?> tryCommit() {
    return Deadline.within(COMMIT_LIMIT, TRY_COMMIT.runAll(pool))
        .recover(
            cause ->
                cause instanceof PgException
                    ? succeededFuture()
                    : failedFuture(
                        cause instanceof TimeoutException ? commitsHang(endpoint) : cause));
  }

  /** Closing the connection here hands it to the pool. */
  private void setUp(SqlConnection opened) {
    Future<?> ready =
        behindPooler
            ? succeededFuture()
            : ServerState.of(opened).compose(state -> applySettings(opened, state));
    ready.onFailure(this::discard).onComplete(ended -> opened.close());
  }

  private Future<?> applySettings(SqlConnection opened, ServerState state) {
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

  private static UnavailableException readOnly(PostgresEndpoint endpoint) {
    return new UnavailableException(endpoint.host() + " is read-only");
  }

  private static UnavailableException commitsHang(PostgresEndpoint endpoint) {
    return new UnavailableException(
        "commits hang on " + endpoint.host() + ", as they do while a synchronous standby is away");
  }
}
