package io.tallygate.counters.store;

import io.tallygate.counters.store.RepartitionStore.Repartitioning;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL knows of one partition's cache.
 *
 * @param live whether the epoch is valid, and so receives invalidations
 * @param hasOlderChangesToReplay whether a gateway has yet to store changes from before that epoch
 * @param firstInvalidation the lowest id among the waiting invalidations, or 0
 * @param lastInvalidation the highest, or 0
 * @param hasOldGateways whether a gateway of version 0.1 is alive on this database
 * @param repartitioning the change of the number of partitions that is under way, if any
 */
public record StoredPartitionState(
    DatabaseIdentity database,
    long epoch,
    boolean live,
    boolean hasOlderChangesToReplay,
    long firstInvalidation,
    long lastInvalidation,
    boolean hasOldGateways,
    @Nullable Repartitioning repartitioning) {

  private static final SqlStatement READ = SqlStatement.load("counters/store/read_partitions");

  /** One for each recorded partition, in order, all from one snapshot. */
  public static Future<List<StoredPartitionState>> readAll(SqlClient client) {
    return READ.list(client, StoredPartitionState::of);
  }

  /** Tells the topology which partitions there are, and whose they are. */
  public static void applyTo(RedisTopology topology, List<StoredPartitionState> all) {
    if (!all.isEmpty()) {
      topology.setPartitionCount(all.size());
      topology.setOwner(all.get(0).database().name());
    }
  }

  /** Whether the partition is about to be replaced, and so can get no new epoch. */
  public boolean isClosed() {
    return repartitioning != null && !repartitioning.switched();
  }

  private static StoredPartitionState of(Row row) {
    UUID change = row.getUUID(8);
    var database = new DatabaseIdentity(row.getUUID(0), row.getString(1));
    return new StoredPartitionState(
        database,
        row.getLong(2),
        row.getBoolean(3),
        row.getBoolean(4),
        row.getLong(5),
        row.getLong(6),
        row.getBoolean(7),
        change == null ? null : new Repartitioning(change, row.getInteger(9), row.getBoolean(10)));
  }
}
