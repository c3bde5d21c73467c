package io.tallygate.testing;

import io.tallygate.platform.postgres.SqlStatement;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Runs SQL at a {@code postgresql://} URL, each call on a new connection. Parameters are ?. */
public record Sql(String url) {
  private static final String TIMEOUT_SECONDS = "60";

  public void run(String statement, Object... parameters) {
    rows(statement, parameters);
  }

  /** Returns each row's columns as text, with null for NULL. */
  public List<List<String>> rows(String query, Object... parameters) {
    try (var connection = connect();
        var statement = connection.prepareStatement(query)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return statement.execute() ? read(statement.getResultSet()) : List.of();
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + " in: " + query, e);
    }
  }

  /** Returns the first column of every row. */
  public List<String> column(String query, Object... parameters) {
    return rows(query, parameters).stream().map(row -> row.get(0)).toList();
  }

  /** Returns the one number that the query selects. */
  public long number(String query, Object... parameters) {
    var values = column(query, parameters);
    if (values.size() != 1 || values.get(0) == null) {
      throw new IllegalStateException("Expected one number, got " + values + " from: " + query);
    }
    return Long.parseLong(values.get(0));
  }

  /** Returns a stored count from the public view, or 0 if it has no row. */
  public long count(String type, String id, String counter) {
    var query =
        """
        SELECT coalesce(sum(value), 0) FROM tallygate.counts
        WHERE type = ? AND id = ? AND counter = ?
        """;
    return number(query, type, id, counter);
  }

  /**
   * Returns the text of one of the product's statements, in the form that it has on this database.
   */
  public String textOf(String name) {
    SqlStatement statement = SqlStatement.load(name);
    return isDistributed() ? statement.citusSql() : statement.sql();
  }

  public boolean isDistributed() {
    return number("SELECT count(to_regclass('tallygate.deferred_changes'))") == 1;
  }

  /** Opens a connection for the caller to close, for example to hold a lock. */
  public Connection connect() throws SQLException {
    var uri = URI.create(url);
    var credentials = uri.getUserInfo().split(":", 2);
    var properties = new Properties();
    properties.setProperty("user", credentials[0]);
    properties.setProperty("password", credentials.length > 1 ? credentials[1] : "");
    properties.setProperty("socketTimeout", TIMEOUT_SECONDS);
    // Behind a pooler, named statements would clash with those of earlier connections.
    properties.setProperty("prepareThreshold", "0");
    // This puts the application's name in the startup message, where a pooler keeps track of it.
    properties.setProperty("assumeMinServerVersion", "12");
    var address = uri.getHost() + ":" + uri.getPort() + uri.getRawPath();
    return DriverManager.getConnection("jdbc:postgresql://" + address, properties);
  }

  private static List<List<String>> read(ResultSet result) throws SQLException {
    var rows = new ArrayList<List<String>>();
    while (result.next()) {
      var row = new ArrayList<String>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(result.getString(column));
      }
      rows.add(row);
    }
    return rows;
  }
}
