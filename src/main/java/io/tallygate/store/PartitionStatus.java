package io.tallygate.store;

import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;

/**
 * What PostgreSQL knows of one partition's cache.
 *
 * @param liveEpoch the only epoch that gets repair markers, or 0
 * @param awaitsReplay whether a gateway has yet to store changes from before that epoch
 * @param firstMarker the lowest id among the markers that wait, or 0
 * @param lastMarker the highest, or 0
 */
public record PartitionStatus(
    DatabaseIdentity database,
    long liveEpoch,
    boolean awaitsReplay,
    long firstMarker,
    long lastMarker) {

  private static final Statement READ = Statement.load("store/read_partitions");

  /** One for each recorded partition, in order, all from one snapshot. */
  public static Future<List<PartitionStatus>> readAll(SqlClient client) {
    return READ.list(client, PartitionStatus::of);
  }

  private static PartitionStatus of(Row row) {
    var database = new DatabaseIdentity(row.getUUID(0), row.getString(2), row.getBoolean(1));
    return new PartitionStatus(
        database, row.getLong(3), row.getBoolean(4), row.getLong(5), row.getLong(6));
  }
}
