package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Throwables;
import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's access to PostgreSQL, shared by all threads.
 *
 * <p>A background monitor decides whether PostgreSQL is up. While it is down, work fails at once,
 * and the monitor searches for a primary. No work runs until the schema is migrated and checked.
 */
public final class Database {
  private static final SqlStatement READ_DEPLOYMENT =
      SqlStatement.load("platform/postgres/read_deployment");
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);

  /** How long running work may go on using a pool that has been replaced. */
  private static final Duration CLOSE_DELAY = Duration.ofSeconds(3);

  private final Vertx vertx;
  private final Supplier<PostgresSettings> settings;
  private final SchemaCheck schemaCheck;
  private final BackgroundLoop monitor;
  private final OutageLog outage = new OutageLog("PostgreSQL");
  private final OutageLog replacementOutage = new OutageLog("PostgreSQL at its changed settings");
  private final Promise<Void> misconfigured = Promise.promise();
  private final CitusWorkers workers = new CitusWorkers(this);
  private volatile @Nullable PrimaryPool primary;

  /** Identifies the database that was reached first. It is null until then. */
  private volatile @Nullable UUID deployment;

  /**
   * {@code checkSchema} runs after the migrations, where a {@link MisconfiguredException} stops the
   * start. It runs again after each reconnection, where a failure is only logged.
   */
  public Database(
      Vertx vertx, Supplier<PostgresSettings> settings, Function<Pool, Future<?>> checkSchema) {
    this.vertx = vertx;
    this.settings = settings;
    this.schemaCheck = new SchemaCheck(vertx, checkSchema);
    this.monitor = new BackgroundLoop(vertx.getOrCreateContext(), this::connectOrCheck);
  }

  /** Makes one attempt to connect, and starts the monitor whether or not that succeeds. */
  public Future<Void> start() {
    return connect().andThen(attempt -> monitor.wake());
  }

  /** Like {@link #start}, but with an error message for a command that exits on failure. */
  public Future<Void> require() {
    return start().recover(cause -> failedFuture(explain(cause)));
  }

  private static Throwable explain(Throwable cause) {
    return cause instanceof MisconfiguredException
        ? cause
        : new UnavailableException("PostgreSQL cannot be reached: " + OutageLog.describe(cause));
  }

  /** Fails if PostgreSQL turns out to disagree with the settings. It never succeeds. */
  public Future<Void> misconfigured() {
    return misconfigured.future();
  }

  public boolean isUp() {
    return primary != null;
  }

  /** Whether it is up, and its tables are distributed with Citus. */
  public boolean isDistributed() {
    PrimaryPool current = primary;
    return current != null && current.isDistributed();
  }

  public CitusWorkers workers() {
    return workers;
  }

  public Optional<String> downCause() {
    return outage.cause();
  }

  /** Whether PostgreSQL has been reached, and its schema checked, at any time since the start. */
  public boolean hasBeenUp() {
    return deployment != null;
  }

  /** The id that the database shares with its standbys and backups, once it has been reached. */
  public Optional<UUID> deployment() {
    return Optional.ofNullable(deployment);
  }

  /** Runs statements that each commit by themselves, on any connections of the pool. */
  public <T> Future<T> run(Function<SqlClient, Future<T>> work) {
    return withPrimary(current -> current.run(work));
  }

  public Future<RowSet<Row>> run(SqlStatement statement, @Nullable Object... parameters) {
    return run(client -> statement.run(client, parameters));
  }

  public Future<Row> one(SqlStatement query, Object... parameters) {
    return run(client -> query.one(client, parameters));
  }

  public <T> Future<List<T>> list(
      SqlStatement query, Function<Row, T> read, @Nullable Object... parameters) {
    return run(client -> query.list(client, read, parameters));
  }

  /** Runs statements on one connection, which sends each without waiting for the one before. */
  public <T> Future<T> pipeline(Function<SqlClient, Future<T>> work) {
    return withPrimary(current -> current.pipeline(work));
  }

  /** Commits if the work succeeds. After a failure, it is unknown whether the commit happened. */
  public <T> Future<T> transaction(Function<SqlClient, Future<T>> work) {
    return withPrimary(current -> current.transaction(work));
  }

  /** A pool that was just closed throws. {@code compose} turns that into a failed future. */
  private <T> Future<T> withPrimary(Function<PrimaryPool, Future<T>> work) {
    PrimaryPool current = primary;
    return current == null
        ? failedFuture(new UnavailableException("PostgreSQL is down"))
        : succeededFuture(current).compose(work).onFailure(current::onWorkFailed);
  }

  private Future<Duration> connectOrCheck() {
    PrimaryPool current = primary;
    if (current != null && current.isDistributed()) {
      workers.refresh(current.workerProbe());
    }
    Future<?> attempt = current == null ? connect() : check(current);
    return attempt.otherwiseEmpty().map(CHECK_INTERVAL);
  }

  private Future<?> check(PrimaryPool current) {
    return succeededFuture(current)
        .compose(open -> open.check().mapEmpty())
        .onFailure(cause -> markDown(current, cause))
        .compose(fine -> current.isOutdated(settings.get()) ? replace(current) : succeededFuture());
  }

  private Future<Void> connect() {
    return open()
        .onSuccess(this::adopt)
        .recover(cause -> failedFuture(classify(cause)))
        .onFailure(this::report)
        .mapEmpty();
  }

  /** The old pool serves until the new one is open, so a mistake in a URL causes no outage. */
  private Future<Void> replace(PrimaryPool old) {
    return open()
        .onSuccess(this::adopt)
        .onSuccess(found -> vertx.setTimer(CLOSE_DELAY.toMillis(), timer -> old.close()))
        .onFailure(replacementOutage::began)
        .mapEmpty();
  }

  private Future<PrimaryPool> open() {
    return new ServerFinder<>(vertx, settings.get(), PrimaryPool::open)
        .find()
        .compose(found -> prepare(found).onFailure(cause -> found.close()).map(found));
  }

  private Future<Void> prepare(PrimaryPool found) {
    if (hasBeenUp()) {
      return readDeployment(found)
          .compose(this::requireSameDeployment)
          .compose(same -> schemaCheck.repeat(found.pool(), () -> found.equals(primary)));
    }
    Callable<Pool> migrate =
        () -> {
          Migrations.apply(found.endpoint(), found.isBehindPooler());
          return found.pool();
        };
    return vertx
        .executeBlocking(migrate, false)
        .compose(schemaCheck::run)
        .compose(checked -> readDeployment(found))
        .onSuccess(id -> deployment = id)
        .mapEmpty();
  }

  private static Future<UUID> readDeployment(PrimaryPool found) {
    return READ_DEPLOYMENT.one(found.pool()).map(row -> row.getUUID(0));
  }

  /** The URL can change while the gateway runs, and writes must not go to an unrelated database. */
  private Future<Void> requireSameDeployment(UUID found) {
    return found.equals(deployment)
        ? succeededFuture()
        : failedFuture(
            new UnavailableException(
                "this is another deployment's database; restart the gateway to use it"));
  }

  /** Only a gateway that has never been up gives up. Later, even a wrong password is an outage. */
  private Throwable classify(Throwable cause) {
    boolean permanent =
        ServerFinder.isMisconfigured(cause)
            || cause instanceof FlywayValidateException
            || Throwables.getCausalChain(cause).stream().anyMatch(Database::isDenied);
    return permanent && !hasBeenUp()
        ? new MisconfiguredException("PostgreSQL refused the start: " + OutageLog.describe(cause))
        : cause;
  }

  /** SQLSTATE class 42 includes missing privileges, and names that are already taken. */
  private static boolean isDenied(Throwable cause) {
    return cause instanceof SQLException error
        && String.valueOf(error.getSQLState()).startsWith("42");
  }

  private synchronized void adopt(PrimaryPool found) {
    primary = found;
    outage.ended();
    replacementOutage.ended();
    found.broken().onSuccess(cause -> markDown(found, cause));
  }

  /** Records the cause first, so that whoever sees that PostgreSQL is down can also see why. */
  private synchronized void markDown(PrimaryPool lost, Throwable cause) {
    if (lost.equals(primary)) {
      outage.began(cause);
      primary = null;
    }
    lost.close();
  }

  private void report(Throwable cause) {
    if (cause instanceof MisconfiguredException) {
      misconfigured.tryFail(cause);
    } else {
      outage.began(cause);
    }
  }
}
