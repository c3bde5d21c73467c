package io.tallygate.ops.admin;

import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.ops.backlog.BacklogMonitor;
import io.tallygate.platform.Version;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/** The state of both stores. */
public final class StatusRoutes {
  private static final Duration COUNT_LIMIT = Duration.ofSeconds(2);

  private static final int HOTTEST = 10;

  private final HealthCheck health;
  private final BacklogMonitor backlog;
  private final DeadLetterStore deadLetters;
  private final AutoSharder sharder;
  private long lastKnownLetters;
  private long lastKnownSilent;

  public StatusRoutes(
      HealthCheck health,
      BacklogMonitor backlog,
      DeadLetterStore deadLetters,
      AutoSharder sharder) {
    this.sharder = sharder;
    this.health = health;
    this.backlog = backlog;
    this.deadLetters = deadLetters;
  }

  public void addTo(Routes routes) {
    routes.get("/admin/status", this::status);
  }

  /** The letters are counted second, so that a backlog of zero comes with all that it left. */
  Future<Response> status(Call call) {
    Future<List<AutoSharder.HotTarget>> hottest =
        Deadline.within(COUNT_LIMIT, sharder.hottest(HOTTEST)).otherwise(List.of());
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

  private Response status(long changes, long letters, List<AutoSharder.HotTarget> hottest) {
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
          for (AutoSharder.HotTarget hot : hottest) {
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
