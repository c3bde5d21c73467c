package io.tallygate.postgres;

import io.tallygate.support.Resource;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One file of SQL. The file's header states its parameters and its rows. */
public final class Statement {
  private final String sql;

  private Statement(String sql) {
    this.sql = sql;
  }

  public static Statement load(String name) {
    return new Statement(Resource.text("sql/" + name + ".sql"));
  }

  public Future<RowSet<Row>> run(SqlClient client, @Nullable Object... parameters) {
    return client.preparedQuery(sql).execute(Tuple.wrap(parameters));
  }

  /** Runs a query that always has one row, and returns that row. */
  public Future<Row> one(SqlClient client, Object... parameters) {
    return run(client, parameters).map(rows -> rows.iterator().next());
  }

  public <T> Future<List<T>> list(
      SqlClient client, Function<Row, T> read, @Nullable Object... parameters) {
    return run(client, parameters).map(rows -> rows.stream().map(read).toList());
  }

  /** Runs a file of several statements, which can take no parameters. */
  Future<RowSet<Row>> runAll(SqlClient client) {
    return client.query(sql).execute();
  }
}
