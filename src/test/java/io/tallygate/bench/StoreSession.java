package io.tallygate.bench;

import static java.util.stream.Collectors.joining;

import io.tallygate.testing.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the product's statements as a gateway does: prepared once, and with its settings. */
final class StoreSession implements AutoCloseable {
  static final String SETTINGS = "/sql/platform/postgres/session.sql";

  private final Connection connection;
  private final Map<String, String> names = new HashMap<>();

  StoreSession(Sql sql) {
    try {
      connection = sql.connect();
    } catch (SQLException e) {
      throw new BenchException("Cannot connect to PostgreSQL: " + e);
    }
    run(ScriptResources.read(SETTINGS).replace(":local", "false"));
  }

  /** Returns the statement's one row as text. The parameters are integers, flags or plain words. */
  List<String> execute(String resource, Object... parameters) {
    if (!names.containsKey(resource)) {
      names.put(resource, "statement_" + names.size());
      String types =
          Stream.of(parameters)
              .map(p -> p instanceof String ? "text" : p instanceof Boolean ? "boolean" : "integer")
              .collect(joining(","));
      run(
          "PREPARE "
              + names.get(resource)
              + "("
              + types
              + ") AS "
              + ScriptResources.read(resource));
    }
    String values = Stream.of(parameters).map(p -> "'" + p + "'").collect(joining(","));
    return run("EXECUTE " + names.get(resource) + "(" + values + ")");
  }

  /** Returns the first row, or nothing if there is none. */
  List<String> run(String text) {
    try (var statement = connection.createStatement()) {
      var row = new ArrayList<String>();
      if (statement.execute(text) && statement.getResultSet().next()) {
        var result = statement.getResultSet();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
      }
      return row;
    } catch (SQLException e) {
      throw new BenchException(e.getMessage() + " in: " + text);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new BenchException("Cannot close a connection to PostgreSQL: " + e);
    }
  }
}
