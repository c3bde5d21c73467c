package io.tallygate.ops.admin;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Problem;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.util.Optional;

/** What the background watches know of the stores, and whether the gateway should get traffic. */
public final class HealthCheck {
  private final Database database;
  private final RedisTopology topology;
  private volatile boolean serving;

  public HealthCheck(Database database, RedisTopology topology) {
    this.database = database;
    this.topology = topology;
  }

  public void setServing(boolean serving) {
    this.serving = serving;
  }

  public Future<Response> live(Call call) {
    return succeededFuture(healthy("live"));
  }

  /** Both listeners have this route. */
  public Future<Response> ready(Call call) {
    return succeededFuture(
        whyNotReady()
            .map(reason -> Response.problem(Problem.unavailable(reason)))
            .orElseGet(() -> healthy("ready"))
            .uncacheable());
  }

  /**
   * A wrong PostgreSQL URL looks like an outage, and must not let a rollout replace good gateways.
   */
  private Optional<String> whyNotReady() {
    if (!serving) {
      return Optional.of("The gateway is starting or stopping.");
    }
    if (!database.hasBeenUp()) {
      return Optional.of("The gateway has not reached PostgreSQL yet.");
    }
    return anyStoreIsUp() ? Optional.empty() : Optional.of("No store is up.");
  }

  private static Response healthy(String status) {
    return Response.json(
        json -> {
          json.writeStartObject();
          json.writeStringField("status", status);
          json.writeEndObject();
        });
  }

  private boolean anyStoreIsUp() {
    return database.isUp() || topology.partitions().stream().anyMatch(topology::isUp);
  }

  Optional<String> postgresCause() {
    return database.downCause();
  }

  Optional<String> redisCause() {
    return topology.downCause();
  }

  String postgres() {
    return database.isUp() ? "up" : "down";
  }

  /** Up only if every node is. */
  String redis() {
    if (!topology.isConfigured()) {
      return "off";
    }
    return topology.isUp() ? "up" : "down";
  }
}
