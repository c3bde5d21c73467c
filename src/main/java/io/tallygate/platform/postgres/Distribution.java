package io.tallygate.platform.postgres;

import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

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
      Jdbc.execute(connection, text("begin_migrations"));
      CitusSetup setup = CitusSetup.read(connection);
      require(
          setup.installed(),
          "The database lacks the extension citus. Run CREATE EXTENSION citus in it, on the coordinator and on each worker.");
      Nodes nodes = Nodes.read(connection);
      if (nodes.haveTheRows()) {
        return false;
      }
      nodes.requireReady();
      Jdbc.execute(connection, text("begin_distribution").replace(":shards", "" + shards));
      // The restored dump of a distributed database has that shape, but all its rows are local.
      if (!setup.distributed()) {
        Jdbc.execute(connection, text("prepare_distribution"));
      }
      Jdbc.execute(connection, text("distribute"));
      connection.commit();
      return true;
    } catch (SQLException e) {
      throw new UnavailableException(
          "The tables may not be distributed, and it is safe to try again: "
              + OutageLog.describe(e));
    }
  }

  /** What the coordinator knows of its workers. */
  private record Nodes(
      boolean onCoordinator, long workers, @Nullable String unreachable, boolean haveTheRows) {
    static Nodes read(Connection connection) throws SQLException {
      try (var statement = connection.createStatement();
          var row = statement.executeQuery(text("read_citus_nodes"))) {
        row.next();
        return new Nodes(row.getBoolean(1), row.getLong(2), row.getString(3), row.getBoolean(4));
      }
    }

    void requireReady() {
      require(onCoordinator, "This server is a worker of Citus. Give the coordinator's URL.");
      require(
          workers > 0, "Citus has no workers. Add each with citus_add_node on the coordinator.");
      require(unreachable == null, "The coordinator cannot reach these workers: " + unreachable);
    }
  }

  private static String text(String name) {
    return SqlStatement.text("platform/postgres/" + name);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new MisconfiguredException(otherwise);
    }
  }
}
