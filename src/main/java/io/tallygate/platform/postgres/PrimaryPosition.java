package io.tallygate.platform.postgres;

import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How far the primary had got at one moment. A standby that has reached this position shows every
 * commit before that moment, including the migrations.
 *
 * <p>A restored backup has the same deployment, and WAL positions of its own that may be higher.
 * The latest heartbeat tells its standbys from ours, because they never receive it.
 *
 * @param lsn the position in the WAL
 * @param timeline positions can be compared only on one timeline, which a failover ends
 * @param gateway the one that sent the latest heartbeat, or null if none is running
 */
record PrimaryPosition(
    UUID deployment,
    String lsn,
    String timeline,
    @Nullable UUID gateway,
    @Nullable OffsetDateTime heartbeat) {
  private static final SqlStatement READ =
      SqlStatement.load("platform/postgres/read_primary_position");

  static Future<PrimaryPosition> read(SqlClient primary) {
    return READ.one(primary)
        .map(
            row ->
                new PrimaryPosition(
                    row.getUUID(0),
                    row.getString(1),
                    row.getString(2),
                    row.getUUID(3),
                    row.getOffsetDateTime(4)));
  }

  /** Blocks. */
  static PrimaryPosition read(Connection primary) throws SQLException {
    try (var statement = primary.createStatement();
        ResultSet row = statement.executeQuery(READ.sql())) {
      row.next();
      return new PrimaryPosition(
          row.getObject(1, UUID.class),
          row.getString(2),
          row.getString(3),
          row.getObject(4, UUID.class),
          row.getObject(5, OffsetDateTime.class));
    }
  }
}
