package io.tallygate.counters.store;

import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;

/**
 * What PostgreSQL knows of one partition's cache.
 *
 * @param live whether the epoch is valid, and so receives invalidations
 * @param hasOlderChangesToReplay whether a gateway has yet to store changes from before that epoch
 * @param firstInvalidation the lowest id among the waiting invalidations, or 0
 * @param lastInvalidation the highest, or 0
 * @param hasOldGateways whether a gateway of version 0.1 is alive on this database
 */
public record StoredPartitionState(
    DatabaseIdentity database,
    long epoch,
    boolean live,
    boolean hasOlderChangesToReplay,
    long firstInvalidation,
    long lastInvalidation,
    boolean hasOldGateways) {

  private static final SqlStatement READ = SqlStatement.load("counters/store/read_partitions");

  /** One for each recorded partition, in order, all from one snapshot. */
  public static Future<List<StoredPartitionState>> readAll(SqlClient client) {
    return READ.list(client, StoredPartitionState::of);
  }

  private static StoredPartitionState of(Row row) {
    var database = new DatabaseIdentity(row.getUUID(0), row.getString(1));
    return new StoredPartitionState(
        database,
        row.getLong(2),
        row.getBoolean(3),
        row.getBoolean(4),
        row.getLong(5),
        row.getLong(6),
        row.getBoolean(7));
  }
}
