package io.tallygate.platform.postgres;

import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Runs one event loop's reads on a single connection, so that they cannot starve the writes. */
public final class SqlReadQueue {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(32, 2000);
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final Pipeline server;
  private final Duration timeout;
  private final Batcher<Read<?>, Boolean> batcher;

  /** Runs statements on one connection to a server. */
  @FunctionalInterface
  interface Pipeline {
    Future<Void> run(Function<SqlClient, Future<Void>> work);
  }

  private record Read<T>(Function<SqlClient, Future<T>> query, Promise<T> result) {
    Future<T> run(SqlClient client) {
      return query.apply(client).onSuccess(result::tryComplete).onFailure(result::tryFail);
    }
  }

  /** Reads from the primary. */
  public SqlReadQueue(Context context, Database database) {
    this(context, database::pipeline, LIMITS, TIMEOUT);
  }

  SqlReadQueue(Context context, Pipeline server, Batcher.Limits limits, Duration timeout) {
    this.server = server;
    this.timeout = timeout;
    this.batcher = new Batcher<>(context, limits, read -> 1, this::send);
  }

  /** Fails within seconds if PostgreSQL is down or slow, or if too many reads are waiting. */
  public <T> Future<T> run(Function<SqlClient, Future<T>> query) {
    var read = new Read<>(query, Promise.<T>promise());
    batcher.submit(read).onFailure(read.result()::tryFail);
    return Timeouts.within(timeout, read.result().future()).onFailure(read.result()::tryFail);
  }

  /** Each read completes its own promise as soon as it ends, without waiting for the batch. */
  private Future<List<Boolean>> send(List<Read<?>> batch) {
    Future<?> ran = server.run(client -> runWaiting(client, batch));
    return Timeouts.within(timeout, ran).map(Collections.nCopies(batch.size(), true));
  }

  private static Future<Void> runWaiting(SqlClient client, List<Read<?>> batch) {
    var waiting = batch.stream().filter(read -> !read.result().future().isComplete()).toList();
    return Future.join(waiting.stream().map(read -> read.run(client)).toList()).mapEmpty();
  }
}
