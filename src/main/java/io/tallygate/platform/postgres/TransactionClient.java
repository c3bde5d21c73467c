package io.tallygate.platform.postgres;

import io.tallygate.platform.UnavailableException;
import io.vertx.core.Future;
import io.vertx.sqlclient.PrepareOptions;
import io.vertx.sqlclient.PreparedQuery;
import io.vertx.sqlclient.Query;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.function.Function;

/**
 * A transaction's connection, which takes no more statements once the transaction's work has ended.
 * Work can fail while another of its branches still runs. Vert.x would send that branch's next
 * statements after the rollback, where each commits by itself.
 */
final class TransactionClient implements SqlClient {
  private final SqlClient connection;
  private volatile boolean ended;

  private TransactionClient(SqlClient connection) {
    this.connection = connection;
  }

  static <T> Future<T> run(SqlClient connection, Function<SqlClient, Future<T>> work) {
    var client = new TransactionClient(connection);
    return Future.<SqlClient>succeededFuture(client)
        .compose(work)
        .andThen(result -> client.ended = true);
  }

  @Override
  public Query<RowSet<Row>> query(String sql) {
    return whileOpen().query(sql);
  }

  @Override
  public PreparedQuery<RowSet<Row>> preparedQuery(String sql) {
    return whileOpen().preparedQuery(sql);
  }

  @Override
  public PreparedQuery<RowSet<Row>> preparedQuery(String sql, PrepareOptions options) {
    return whileOpen().preparedQuery(sql, options);
  }

  @Override
  public Future<Void> close() {
    return connection.close();
  }

  private SqlClient whileOpen() {
    if (ended) {
      throw new UnavailableException("the transaction has ended");
    }
    return connection;
  }
}
