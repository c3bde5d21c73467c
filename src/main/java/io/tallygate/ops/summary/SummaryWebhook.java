package io.tallygate.ops.summary;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.Secret;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.sqlclient.Row;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts each summary to the operator's URL. Attempts are counted in PostgreSQL, so their limit
 * holds across gateways. If a reply is lost, the summary is sent again with the same
 * Idempotency-Key.
 */
public record SummaryWebhook(Vertx vertx, Database database, Supplier<Secret> url) {
  static final int MAX_ATTEMPTS = 7;

  private static final Logger log = LoggerFactory.getLogger(SummaryWebhook.class);
  private static final SqlStatement TAKE = SqlStatement.load("ops/summary/take_attempt");
  private static final SqlStatement END = SqlStatement.load("ops/summary/end_attempt");
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private record Attempt(String day, int number, String body) {
    static Attempt of(Row row) {
      return new Attempt(row.getString(0), row.getInteger(1), row.getString(2));
    }
  }

  public Future<Duration> step() {
    return database
        .list(TAKE, Attempt::of, MAX_ATTEMPTS)
        .compose(due -> due.isEmpty() ? succeededFuture() : send(due.get(0)))
        .otherwiseEmpty()
        .map(POLL_INTERVAL);
  }

  /** Only a failure's class is reported, because its message may quote the secret URL. */
  private Future<Void> send(Attempt attempt) {
    HttpClient http = vertx.createHttpClient();
    return Timeouts.within(TIMEOUT, succeededFuture(http).compose(open -> post(open, attempt)))
        .andThen(ended -> http.close())
        .compose(
            status -> end(attempt, status / 100 == 2 ? null : "status " + status),
            failure -> end(attempt, "no reply: " + failure.getClass().getSimpleName()));
  }

  private Future<Integer> post(HttpClient http, Attempt attempt) {
    var request =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setAbsoluteURI(url.get().reveal())
            .putHeader("Content-Type", "application/json")
            .putHeader("Idempotency-Key", "tallygate-summary-" + attempt.day());
    return http.request(request)
        .compose(out -> out.send(attempt.body()))
        .map(reply -> reply.exceptionHandler(cutShort -> {}))
        .map(HttpClientResponse::statusCode);
  }

  private Future<Void> end(Attempt attempt, @Nullable String error) {
    if (error != null) {
      log.warn(
          "The webhook did not take the summary of {}, at attempt {} of {}: {}",
          attempt.day(),
          attempt.number(),
          MAX_ATTEMPTS,
          error);
    }
    return database.run(END, attempt.day(), error).mapEmpty();
  }
}
