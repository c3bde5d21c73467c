package io.tallygate.platform.postgres;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.tallygate.config.PostgresSettings;
import io.tallygate.config.Settings;
import io.tallygate.counters.store.CounterCatalog;
import io.tallygate.testing.Waiting;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A {@link Database} with the default counters and a URL that can change, for blocking calls. */
final class TestDatabase implements AutoCloseable {
  static final Duration LIMIT = Duration.ofSeconds(30);

  private final Vertx vertx = Vertx.vertx();
  private final Context context = vertx.getOrCreateContext();
  private final Database database;
  private volatile PostgresSettings settings;

  TestDatabase(String url) {
    this(url, TestDatabase::declareCounters);
  }

  TestDatabase(String url, Function<Pool, Future<?>> checkSchema) {
    this.settings = settings(url);
    this.database = new Database(vertx, () -> settings, checkSchema);
  }

  static Future<?> declareCounters(Pool pool) {
    return CounterCatalog.declare(pool, Settings.load(Map.of()).types());
  }

  static PostgresSettings settings(String url) {
    return Settings.load(Map.of("TALLYGATE_POSTGRES_URL", url)).requirePostgres();
  }

  static Future<String> text(SqlClient client, String query) {
    return client
        .preparedQuery(query)
        .execute()
        .map(rows -> String.valueOf(rows.iterator().next().getValue(0)));
  }

  /** Waits until it is up, which a busy machine may put off to a later attempt. */
  TestDatabase start() {
    await(
        opening ->
            opening
                .start()
                .recover(
                    cause ->
                        cause instanceof MisconfiguredException
                            ? Future.failedFuture(cause)
                            : Future.succeededFuture()));
    awaitUp();
    return this;
  }

  void changeUrl(String url) {
    settings = settings(url);
  }

  boolean isUp() {
    return database.isUp();
  }

  String downCause() {
    return database.downCause().orElse("");
  }

  void awaitUp() {
    Waiting.until("PostgreSQL is up", LIMIT, database::isUp);
  }

  void awaitDown(String cause) {
    Waiting.until(
        "PostgreSQL is down with: " + cause, LIMIT, () -> !isUp() && downCause().contains(cause));
  }

  /** Returns the first value of a query that stands alone. */
  String ask(String query) {
    return await(open -> open.run(client -> text(client, query)));
  }

  /** Repeats a query, through any failure, until it gives this answer. */
  void awaitAnswer(String query, String answer) {
    Waiting.until(
        query + " gives " + answer,
        LIMIT,
        () -> await(open -> open.run(client -> text(client, query)).otherwise("")).equals(answer));
  }

  <T> T await(Function<Database, Future<T>> work) {
    return begin(work).join();
  }

  <T> CompletableFuture<T> begin(Function<Database, Future<T>> work) {
    Promise<T> result = Promise.promise();
    context.runOnContext(
        ignored -> Future.succeededFuture(database).compose(work).onComplete(result));
    return result.future().toCompletionStage().toCompletableFuture().orTimeout(60, SECONDS);
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
