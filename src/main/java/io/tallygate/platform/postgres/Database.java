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
import io.vertx.sqlclient.SqlClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's way to PostgreSQL, shared by all threads.
 *
 * <p>A watch in the background decides whether it is up. While it is down, work fails at once, and
 * the watch looks for a primary. Nothing runs before the schema has been migrated and checked.
 */
public final class Database {
  private static final SqlStatement READ_DEPLOYMENT =
      SqlStatement.load("platform/postgres/read_deployment");
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);

  /** How long work may go on using connections that have been replaced. */
  private static final Duration HANDOVER = Duration.ofSeconds(3);

  private final Vertx vertx;
  private final Supplier<PostgresSettings> settings;
  private final SchemaCheck schemaCheck;
  private final BackgroundLoop watch;
  private final OutageLog outage = new OutageLog("PostgreSQL");
  private final OutageLog replacing = new OutageLog("PostgreSQL at its changed settings");
  private final Promise<Void> misconfigured = Promise.promise();
  private volatile @Nullable PrimaryPool primary;
  private volatile boolean prepared;
  private volatile @Nullable UUID deployment;

  /**
   * {@code checkSchema} runs after the migrations, and may then fail with {@link
   * MisconfiguredException}. It runs again at each reconnection, where a failure is only logged.
   */
  public Database(
      Vertx vertx, Supplier<PostgresSettings> settings, Function<Pool, Future<?>> checkSchema) {
    this.vertx = vertx;
    this.settings = settings;
    this.schemaCheck = new SchemaCheck(vertx, checkSchema);
    this.watch = new BackgroundLoop(vertx.getOrCreateContext(), this::look);
  }

  /** Makes one attempt to connect, and keeps watching whatever comes of it. */
  public Future<Void> start() {
    return connect().andThen(attempt -> watch.wake());
  }

  /** As {@link #start}, for a command that ends if PostgreSQL is away. */
  public Future<Void> require() {
    return start()
        .recover(
            cause ->
                failedFuture(
                    cause instanceof MisconfiguredException
                        ? cause
                        : new UnavailableException(
                            "PostgreSQL cannot be reached: " + OutageLog.describe(cause))));
  }

  /** Fails if PostgreSQL, once reached, disagrees with the settings. Never succeeds. */
  public Future<Void> misconfigured() {
    return misconfigured.future();
  }

  public boolean isUp() {
    return primary != null;
  }

  /** Why it is down, while it is. */
  public Optional<String> downCause() {
    return outage.cause();
  }

  /** Whether it has been reached, and its schema checked, at any time since the start. */
  public boolean hasBeenUp() {
    return prepared;
  }

  /** Runs statements that each stand alone. */
  public <T> Future<T> run(Function<SqlClient, Future<T>> work) {
    return withPrimary(current -> work.apply(current.pool()));
  }

  /** Runs statements on one connection, which sends each without waiting for the one before. */
  public <T> Future<T> pipeline(Function<SqlClient, Future<T>> work) {
    return withPrimary(current -> current.pipeline(work));
  }

  /** Commits if the work succeeds. After a failure it is unknown whether it did. */
  public <T> Future<T> transaction(Function<SqlClient, Future<T>> work) {
    return withPrimary(current -> current.pool().withTransaction(work::apply));
  }

  /** A pool that has just been closed throws, and that must reach the caller as a failed future. */
  private <T> Future<T> withPrimary(Function<PrimaryPool, Future<T>> work) {
    PrimaryPool current = primary;
    return current == null
        ? failedFuture(new UnavailableException("PostgreSQL is down"))
        : succeededFuture(current).compose(work).onFailure(current::failed);
  }

  private Future<Duration> look() {
    PrimaryPool current = primary;
    Future<?> attempt = current == null ? connect() : check(current);
    return attempt.transform(ignored -> succeededFuture(WATCH_INTERVAL));
  }

  private Future<?> check(PrimaryPool current) {
    return succeededFuture(current)
        .compose(open -> open.check().mapEmpty())
        .onFailure(cause -> lose(current, cause))
        .compose(fine -> current.isOutdated() ? replace(current) : succeededFuture());
  }

  private Future<Void> connect() {
    return open()
        .onSuccess(this::adopt)
        .recover(cause -> failedFuture(classify(cause)))
        .onFailure(this::report)
        .mapEmpty();
  }

  /** The old connections serve until there are new ones, so a mistake in a URL stops nothing. */
  private Future<Void> replace(PrimaryPool old) {
    return open()
        .onSuccess(this::adopt)
        .onSuccess(found -> vertx.setTimer(HANDOVER.toMillis(), timer -> old.close()))
        .onFailure(replacing::began)
        .mapEmpty();
  }

  private Future<PrimaryPool> open() {
    return new PrimaryFinder(vertx, settings)
        .findPrimary()
        .compose(found -> prepare(found).onFailure(cause -> found.close()).map(found));
  }

  private Future<Void> prepare(PrimaryPool found) {
    if (prepared) {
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

  /**
   * A URL can change under a running gateway, whose writes must not go to a stranger's database.
   */
  private Future<Void> requireSameDeployment(UUID found) {
    return found.equals(deployment)
        ? succeededFuture()
        : failedFuture(
            new UnavailableException(
                "this is another deployment's database; restart the gateway to use it"));
  }

  /** Once it has served, a gateway outlasts even a changed password. */
  private Throwable classify(Throwable cause) {
    boolean lasting =
        PrimaryFinder.isMisconfigured(cause)
            || cause instanceof FlywayValidateException
            || Throwables.getCausalChain(cause).stream().anyMatch(Database::isDenied);
    return lasting && !prepared
        ? new MisconfiguredException("PostgreSQL refused the start: " + OutageLog.describe(cause))
        : cause;
  }

  /** Class 42 holds missing privileges, and names that are taken. */
  private static boolean isDenied(Throwable cause) {
    return cause instanceof SQLException error
        && String.valueOf(error.getSQLState()).startsWith("42");
  }

  private synchronized void adopt(PrimaryPool found) {
    prepared = true;
    primary = found;
    outage.ended();
    replacing.ended();
    found.broken().onSuccess(cause -> lose(found, cause));
  }

  /** The cause comes first, so that whoever sees it down can also see why. */
  private synchronized void lose(PrimaryPool lost, Throwable cause) {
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
