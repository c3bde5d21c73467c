package io.tallygate.admin;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.http.Call;
import io.tallygate.http.Response;
import io.tallygate.model.Problem;
import io.tallygate.store.DeadLetters;
import io.tallygate.support.Deadline;
import io.tallygate.upkeep.Backlog;
import io.vertx.core.Future;
import java.time.Duration;

/** The probes, and the state of both stores. */
final class StatusRoutes {
  private static final Duration COUNT_LIMIT = Duration.ofSeconds(2);

  private final Health health;
  private final Backlog backlog;
  private final DeadLetters deadLetters;
  private long lastKnownLetters;

  StatusRoutes(Health health, Backlog backlog, DeadLetters deadLetters) {
    this.health = health;
    this.backlog = backlog;
    this.deadLetters = deadLetters;
  }

  Future<Response> live(Call call) {
    return succeededFuture(healthy("live"));
  }

  Future<Response> ready(Call call) {
    if (!health.isServing()) {
      return succeededFuture(
          Response.problem(Problem.unavailable("The gateway is starting or stopping.")));
    }
    return succeededFuture(
        health.anyStoreIsUp()
            ? healthy("ready")
            : Response.problem(Problem.unavailable("No store is up.")));
  }

  /** The letters are counted second, so that a backlog of zero comes with all that it left. */
  Future<Response> status(Call call) {
    return backlog
        .count()
        .compose(changes -> countLetters().map(letters -> status(changes, letters)));
  }

  private Future<Long> countLetters() {
    return Deadline.within(COUNT_LIMIT, deadLetters.count())
        .onSuccess(count -> lastKnownLetters = count)
        .otherwise(failure -> lastKnownLetters);
  }

  private Response status(long changes, long letters) {
    return Response.json(
        json -> {
          json.writeStartObject();
          json.writeStringField("redis", health.redis());
          json.writeStringField("postgres", health.postgres());
          json.writeNumberField("backlog", changes);
          json.writeNumberField("deadLetters", letters);
          json.writeEndObject();
        });
  }

  private static Response healthy(String status) {
    return Response.json(
        json -> {
          json.writeStartObject();
          json.writeStringField("status", status);
          json.writeEndObject();
        });
  }
}
