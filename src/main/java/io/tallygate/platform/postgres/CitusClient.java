package io.tallygate.platform.postgres;

import io.vertx.core.Future;
import io.vertx.sqlclient.PrepareOptions;
import io.vertx.sqlclient.PreparedQuery;
import io.vertx.sqlclient.Query;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;

/**
 * Marks a client whose tables are distributed, so that a {@link SqlStatement} takes its form for
 * Citus.
 */
record CitusClient(SqlClient client) implements SqlClient {
  @Override
  public Query<RowSet<Row>> query(String sql) {
    return client.query(sql);
  }

  @Override
  public PreparedQuery<RowSet<Row>> preparedQuery(String sql) {
    return client.preparedQuery(sql);
  }

  @Override
  public PreparedQuery<RowSet<Row>> preparedQuery(String sql, PrepareOptions options) {
    return client.preparedQuery(sql, options);
  }

  @Override
  public Future<Void> close() {
    return client.close();
  }
}
