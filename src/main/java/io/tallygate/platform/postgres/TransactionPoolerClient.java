package io.tallygate.platform.postgres;

import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PrepareOptions;
import io.vertx.sqlclient.PreparedQuery;
import io.vertx.sqlclient.Query;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.SqlResult;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements behind a transaction pooler, where a session is ours for one transaction only.
 *
 * <p>Every transaction starts by applying our settings, and a single statement gets a transaction
 * of its own. The extra statements are pipelined, so they add no round trip. The pool must not
 * cache prepared statements, because older poolers do not carry them from one session to the next.
 */
final class TransactionPoolerClient implements Pool {
  private static final String BEGIN = "BEGIN;\n" + SessionSettings.FOR_TRANSACTION;

  private final Pool pool;

  /** The connection of a pipeline. If it is null, each statement borrows one from the pool. */
  private final @Nullable SqlConnection pinned;

  TransactionPoolerClient(Pool pool, @Nullable SqlConnection pinned) {
    this.pool = pool;
    this.pinned = pinned;
  }

  /** Runs statements on one connection. Each still commits or fails by itself. */
  <T> Future<T> pipeline(Function<SqlClient, Future<T>> work) {
    return pool.withConnection(open -> work.apply(new TransactionPoolerClient(pool, open)));
  }

  @Override
  public <T> Future<T> withTransaction(Function<SqlConnection, Future<T>> work) {
    return pool.withTransaction(
        transaction -> {
          Future<?> applied = transaction.query(SessionSettings.FOR_TRANSACTION).execute();
          Future<T> result = Future.succeededFuture(transaction).compose(work);
          return result.transform(ended -> applied.compose(done -> result));
        });
  }

  /** A bare connection would lack our settings, so the work gets a transaction. */
  @Override
  public <T> Future<T> withConnection(Function<SqlConnection, Future<T>> work) {
    return withTransaction(work);
  }

  @Override
  public Future<SqlConnection> getConnection() {
    return Future.failedFuture("behind a pooler, a connection is lent only for a transaction");
  }

  @Override
  public Query<RowSet<Row>> query(String sql) {
    return new Deferred<>(this, connection -> connection.query(sql));
  }

  @Override
  public PreparedQuery<RowSet<Row>> preparedQuery(String sql) {
    return new Deferred<>(this, connection -> connection.preparedQuery(sql));
  }

  @Override
  public PreparedQuery<RowSet<Row>> preparedQuery(String sql, PrepareOptions options) {
    return new Deferred<>(this, connection -> connection.preparedQuery(sql, options));
  }

  @Override
  public int size() {
    return pool.size();
  }

  @Override
  public Future<Void> close() {
    return pool.close();
  }

  private <T> Future<T> runAlone(Function<SqlConnection, Future<T>> statement) {
    return pinned == null
        ? pool.withConnection(borrowed -> inTransaction(borrowed, statement))
        : inTransaction(pinned, statement);
  }

  /** The result waits for the commit. After a failed statement, COMMIT rolls back. */
  private static <T> Future<T> inTransaction(
      SqlConnection connection, Function<SqlConnection, Future<T>> statement) {
    Future<?> begun = connection.query(BEGIN).execute();
    Future<T> result = Future.succeededFuture(connection).compose(statement);
    Future<?> committed = connection.query("COMMIT").execute();
    return committed.transform(ended -> begun.compose(done -> result).compose(committed::map));
  }

  /** A query that gets its connection when it is executed. Only a prepared one takes parameters. */
  private record Deferred<T>(
      TransactionPoolerClient client, Function<SqlConnection, Query<T>> query)
      implements PreparedQuery<T> {
    @Override
    public Future<T> execute() {
      return client.runAlone(query.andThen(Query::execute));
    }

    @Override
    public Future<T> execute(Tuple parameters) {
      return client.runAlone(open -> ((PreparedQuery<T>) query.apply(open)).execute(parameters));
    }

    @Override
    public Future<T> executeBatch(List<Tuple> batch) {
      return client.runAlone(open -> ((PreparedQuery<T>) query.apply(open)).executeBatch(batch));
    }

    @Override
    public <R> PreparedQuery<SqlResult<R>> collecting(Collector<Row, ?, R> collector) {
      return new Deferred<>(client, connection -> query.apply(connection).collecting(collector));
    }

    @Override
    public <U> PreparedQuery<RowSet<U>> mapping(Function<Row, U> mapper) {
      return new Deferred<>(client, connection -> query.apply(connection).mapping(mapper));
    }
  }
}
