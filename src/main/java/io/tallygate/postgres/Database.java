package io.tallygate.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Throwables;
import io.tallygate.postgres.Connector.Primary;
import io.tallygate.settings.PostgresSettings;
import io.tallygate.support.Outage;
import io.tallygate.support.Routine;
import io.tallygate.support.Unavailable;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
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
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(500);

  private final Vertx vertx;
  private final Supplier<PostgresSettings> settings;
  private final Function<Pool, Future<?>> checkSchema;
  private final Routine watch;
  private final Outage outage = new Outage("PostgreSQL");
  private final Promise<Void> misconfigured = Promise.promise();
  private volatile @Nullable Primary primary;
  private volatile boolean prepared;

  /**
   * {@code checkSchema} runs once after the migrations, and may fail with {@link Misconfigured}.
   */
  public Database(
      Vertx vertx, Supplier<PostgresSettings> settings, Function<Pool, Future<?>> checkSchema) {
    this.vertx = vertx;
    this.settings = settings;
    this.checkSchema = checkSchema;
    this.watch = new Routine(vertx.getOrCreateContext(), this::look);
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
                    cause instanceof Misconfigured
                        ? cause
                        : new Unavailable("PostgreSQL cannot be reached")));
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
    return withPool(work::apply);
  }

  /** Runs statements on one connection, which sends each without waiting for the one before. */
  public <T> Future<T> pipeline(Function<SqlClient, Future<T>> work) {
    return withPool(pool -> pool.withConnection(work::apply));
  }

  /** Commits if the work succeeds. After a failure it is unknown whether it did. */
  public <T> Future<T> transaction(Function<SqlClient, Future<T>> work) {
    return withPool(pool -> pool.withTransaction(work::apply));
  }

  private <T> Future<T> withPool(Function<Pool, Future<T>> work) {
    Primary current = primary;
    return current == null
        ? failedFuture(new Unavailable("PostgreSQL is down"))
        : work.apply(current.pool());
  }

  private Future<Duration> look() {
    Primary current = primary;
    Future<?> attempt = current == null ? connect() : current.check().onFailure(this::lose);
    return attempt.transform(ignored -> succeededFuture(WATCH_INTERVAL));
  }

  private Future<Void> connect() {
    return new Connector(vertx, settings.get())
        .findPrimary()
        .compose(found -> prepare(found).onFailure(cause -> found.close()).map(found))
        .onSuccess(this::adopt)
        .recover(cause -> failedFuture(classify(cause)))
        .onFailure(this::lose)
        .mapEmpty();
  }

  private Future<?> prepare(Primary found) {
    if (prepared) {
      return succeededFuture();
    }
    Callable<Pool> migrate =
        () -> {
          Migrations.apply(settings.get(), found.host());
          return found.pool();
        };
    return vertx.executeBlocking(migrate).compose(pool -> checkSchema.apply(pool));
  }

  /** Once it has served, a gateway outlasts even a changed password. */
  private Throwable classify(Throwable cause) {
    boolean lasting =
        Connector.isMisconfigured(cause)
            || cause instanceof FlywayValidateException
            || Throwables.getCausalChain(cause).stream().anyMatch(Database::isDenied);
    return lasting && !prepared
        ? new Misconfigured("PostgreSQL refused the start: " + Outage.describe(cause))
        : cause;
  }

  /** Class 42 holds missing privileges, and names that are taken. */
  private static boolean isDenied(Throwable cause) {
    return cause instanceof SQLException error
        && String.valueOf(error.getSQLState()).startsWith("42");
  }

  private void adopt(Primary found) {
    prepared = true;
    primary = found;
    outage.ended();
  }

  private void lose(Throwable cause) {
    Primary lost = primary;
    primary = null;
    if (lost != null) {
      lost.close();
    }
    if (cause instanceof Misconfigured) {
      misconfigured.tryFail(cause);
    } else {
      outage.began(cause);
    }
  }
}
