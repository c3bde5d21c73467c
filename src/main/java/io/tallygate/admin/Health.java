package io.tallygate.admin;

import io.tallygate.postgres.Database;
import io.tallygate.redis.Topology;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the background watches know of the stores, and whether the gateway should get traffic. */
public final class Health {
  private final Database database;
  private final @Nullable Topology topology;
  private volatile boolean serving;

  public Health(Database database, @Nullable Topology topology) {
    this.database = database;
    this.topology = topology;
  }

  public void setServing(boolean serving) {
    this.serving = serving;
  }

  boolean isServing() {
    return serving;
  }

  boolean anyStoreIsUp() {
    return database.isUp()
        || (topology != null && topology.partitions().stream().anyMatch(topology::isUp));
  }

  Optional<String> postgresCause() {
    return database.downCause();
  }

  Optional<String> redisCause() {
    return topology == null ? Optional.empty() : topology.downCause();
  }

  String postgres() {
    return database.isUp() ? "up" : "down";
  }

  /** Up only if every node is. */
  String redis() {
    if (topology == null) {
      return "off";
    }
    return topology.isUp() ? "up" : "down";
  }
}
