package io.tallygate.ops.transfer;

import io.tallygate.platform.postgres.SqlStatement;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * What an export or an import's checks find in the database. Neither migrates it, so the schema may
 * be old or absent.
 *
 * @param deployment the database's id, which is empty if it has no schema
 */
record ExistingSchema(String deployment, boolean mayHaveImportedComments) {
  static ExistingSchema of(Connection connection) throws SQLException {
    try (var statement = connection.createStatement()) {
      ResultSet has = row(statement, "find_tables");
      boolean importedComments = has.getBoolean(3);
      if (!has.getBoolean(2)) {
        return new ExistingSchema("", false);
      }
      String query = has.getBoolean(1) ? "read_deployment" : "derive_deployment";
      return new ExistingSchema(row(statement, query).getString(1), importedComments);
    }
  }

  private static ResultSet row(Statement statement, String query) throws SQLException {
    ResultSet rows = statement.executeQuery(SqlStatement.text("ops/transfer/" + query));
    rows.next();
    return rows;
  }
}
