package io.tallygate.platform.postgres;

import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** Turns a migrated database on a Citus coordinator into a distributed one, in one transaction. */
public final class Distribution {
  /** Copying a large table takes as long as it takes. */
  private static final Duration NO_TIMEOUT = Duration.ZERO;

  private Distribution() {}

  /**
   * Returns false if the tables are distributed already. Blocks.
   *
   * @throws MisconfiguredException if Citus is not ready for it
   */
  public static boolean apply(PostgresSettings settings, int shards) {
    try (Connection connection = Jdbc.connect(settings, NO_TIMEOUT)) {
      connection.setAutoCommit(false);
      Jdbc.execute(connection, SessionSettings.FOR_MIGRATING_TRANSACTION);
      Jdbc.execute(connection, SqlStatement.text("platform/postgres/begin_migrations"));
      CitusSetup setup = CitusSetup.read(connection);
      require(
          setup.installed(),
          "The database lacks the extension citus. Run CREATE EXTENSION citus in it, on the coordinator and on each worker.");
      if (setup.distributed()) {
        return false;
      }
      checkNodes(connection);
      Jdbc.execute(
          connection,
          SqlStatement.text("platform/postgres/distribute").replace(":shards", "" + shards));
      connection.commit();
      return true;
    } catch (SQLException e) {
      throw new UnavailableException(
          "The tables may not be distributed, and it is safe to try again: "
              + OutageLog.describe(e));
    }
  }

  private static void checkNodes(Connection connection) throws SQLException {
    try (var statement = connection.createStatement();
        var row = statement.executeQuery(SqlStatement.text("platform/postgres/read_citus_nodes"))) {
      require(
          row.next() && row.getBoolean(1),
          "This server is a worker of Citus. Give the coordinator's URL.");
      require(
          row.getLong(2) > 0,
          "Citus has no workers. Add each with citus_add_node on the coordinator.");
      require(
          row.getString(3) == null,
          "The coordinator cannot reach these workers: " + row.getString(3));
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new MisconfiguredException(otherwise);
    }
  }
}
