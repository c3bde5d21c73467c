package io.tallygate.ops.admin;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tallygate.api.auth.BanList;
import io.tallygate.model.Problem;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Replica;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers the liveness and readiness probes, from what the stores' health monitors last saw. */
public final class HealthCheck {
  private final Database database;
  private final Replica replica;
  private final RedisTopology topology;
  private final BanList bans;
  private volatile boolean serving;

  /** Redis is "up" only if every node is. A cause says why its store is "down". */
  record StoreStatus(
      String redis,
      String postgres,
      String replica,
      @Nullable String redisCause,
      @Nullable String postgresCause,
      @Nullable String replicaCause,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> workersDown) {}

  public HealthCheck(Database database, Replica replica, RedisTopology topology, BanList bans) {
    this.bans = bans;
    this.database = database;
    this.replica = replica;
    this.topology = topology;
  }

  public void setServing(boolean serving) {
    this.serving = serving;
  }

  public Future<Response> live(ApiRequest request) {
    return succeededFuture(Response.json(Map.of("status", "live")));
  }

  public Future<Response> ready(ApiRequest request) {
    String reason = whyNotReady();
    Response response =
        reason == null
            ? Response.json(Map.of("status", "ready"))
            : Response.problem(Problem.unavailable(reason));
    return succeededFuture(response.uncacheable());
  }

  private @Nullable String whyNotReady() {
    if (!serving) {
      return "The gateway is starting or stopping.";
    }
    // A wrong PostgreSQL URL looks like an outage, and must not let a rollout replace good
    // gateways.
    if (!database.hasBeenUp() || !bans.isLoaded()) {
      return "The gateway has not reached PostgreSQL yet.";
    }
    boolean anyIsUp = database.isUp() || topology.partitions().stream().anyMatch(topology::isUp);
    return anyIsUp ? null : "No store is up.";
  }

  /** The number that this gateway uses, or 0 without Redis. */
  int partitions() {
    return topology.partitions().size();
  }

  StoreStatus stores() {
    String redis = topology.isUp() ? "up" : "down";
    String replicaCause = replica.downCause().orElse(null);
    String standby = replicaCause == null ? "up" : "down";
    return new StoreStatus(
        topology.isConfigured() ? redis : "off",
        database.isUp() ? "up" : "down",
        replica.isConfigured() ? standby : "off",
        topology.downCause().orElse(null),
        database.downCause().orElse(null),
        replicaCause,
        database.workers().down());
  }
}
