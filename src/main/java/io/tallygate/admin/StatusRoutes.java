package io.tallygate.admin;

import io.tallygate.http.Call;
import io.tallygate.http.Response;
import io.tallygate.shards.Balancer;
import io.tallygate.store.DeadLetters;
import io.tallygate.support.Deadline;
import io.tallygate.support.Version;
import io.tallygate.upkeep.Backlog;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/** The state of both stores. */
final class StatusRoutes {
  private static final Duration COUNT_LIMIT = Duration.ofSeconds(2);

  private static final int HOTTEST = 10;

  private final Health health;
  private final Backlog backlog;
  private final DeadLetters deadLetters;
  private final Balancer balancer;
  private long lastKnownLetters;
  private long lastKnownSilent;

  StatusRoutes(Health health, Backlog backlog, DeadLetters deadLetters, Balancer balancer) {
    this.balancer = balancer;
    this.health = health;
    this.backlog = backlog;
    this.deadLetters = deadLetters;
  }

  /** The letters are counted second, so that a backlog of zero comes with all that it left. */
  Future<Response> status(Call call) {
    Future<List<Balancer.Hot>> hottest =
        Deadline.within(COUNT_LIMIT, balancer.hottest(HOTTEST)).otherwise(List.of());
    Future<?> silent =
        Deadline.within(COUNT_LIMIT, backlog.silentGateways())
            .onSuccess(count -> lastKnownSilent = count)
            .otherwiseEmpty();
    return backlog
        .count()
        .eventually(() -> silent)
        .compose(
            changes ->
                countLetters()
                    .compose(letters -> hottest.map(hot -> status(changes, letters, hot))));
  }

  private Future<Long> countLetters() {
    return Deadline.within(COUNT_LIMIT, deadLetters.count())
        .onSuccess(count -> lastKnownLetters = count)
        .otherwise(failure -> lastKnownLetters);
  }

  private Response status(long changes, long letters, List<Balancer.Hot> hottest) {
    return Response.json(
        json -> {
          json.writeStartObject();
          json.writeStringField("version", Version.NUMBER);
          json.writeStringField("redis", health.redis());
          json.writeStringField("postgres", health.postgres());
          json.writeStringField("redisCause", health.redisCause().orElse(null));
          json.writeStringField("postgresCause", health.postgresCause().orElse(null));
          json.writeNumberField("backlog", changes);
          json.writeNumberField("silentGateways", lastKnownSilent);
          json.writeNumberField("deadLetters", letters);
          json.writeArrayFieldStart("hottest");
          for (Balancer.Hot hot : hottest) {
            json.writeStartObject();
            json.writeStringField("type", hot.type());
            json.writeStringField("id", hot.target().id());
            json.writeNumberField("rate", hot.rate());
            json.writeNumberField("shards", hot.shards());
            json.writeEndObject();
          }
          json.writeEndArray();
          json.writeEndObject();
        });
  }
}
