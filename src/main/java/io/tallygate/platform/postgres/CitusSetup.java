package io.tallygate.platform.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Whether a database has the extension citus, and whether its tables are distributed. */
record CitusSetup(boolean installed, boolean distributed) {
  private static final String READ = SqlStatement.text("platform/postgres/read_citus_setup");

  /** Blocks. */
  static CitusSetup read(Connection connection) throws SQLException {
    try (var statement = connection.createStatement();
        ResultSet row = statement.executeQuery(READ)) {
      row.next();
      return new CitusSetup(row.getBoolean(1), row.getBoolean(2));
    }
  }
}
