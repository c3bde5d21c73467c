package io.tallygate.platform.postgres;

import io.tallygate.platform.JarResource;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One file of SQL. The file's header states its parameters and its rows.
 *
 * <p>If Citus cannot plan the statement, or not well, {@code NAME.citus.sql} stands beside it. That
 * has the same parameters and rows, and runs in its place once the tables are distributed.
 */
public record SqlStatement(String sql, String citusSql) {
  public static SqlStatement load(String name) {
    boolean differs = SqlStatement.class.getResource("/sql/" + name + ".citus.sql") != null;
    String sql = text(name);
    return new SqlStatement(sql, differs ? text(name + ".citus") : sql);
  }

  /** Returns the text of {@code sql/NAME.sql}. */
  public static String text(String name) {
    return JarResource.text("sql/" + name + ".sql");
  }

  public Future<RowSet<Row>> run(SqlClient client, @Nullable Object... parameters) {
    return client
        .preparedQuery(client instanceof CitusClient ? citusSql : sql)
        .execute(Tuple.wrap(parameters));
  }

  /** Runs a query that always has one row, and returns that row. */
  public Future<Row> one(SqlClient client, Object... parameters) {
    return run(client, parameters).map(rows -> rows.iterator().next());
  }

  public <T> Future<List<T>> list(
      SqlClient client, Function<Row, T> read, @Nullable Object... parameters) {
    return run(client, parameters).map(rows -> rows.stream().map(read).toList());
  }

  /** Runs a file that takes no parameters, and only if the tables are distributed. */
  public Future<?> runOnCitus(SqlClient client) {
    return client instanceof CitusClient ? runAll(client) : Future.succeededFuture();
  }

  /** Runs a file of several statements, which can take no parameters. */
  Future<RowSet<Row>> runAll(SqlClient client) {
    return client.query(sql).execute();
  }
}
