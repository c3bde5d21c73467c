package io.tallygate.ops.derived;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.model.Target;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.postgres.TwoPhaseCommits;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Works through one {@link StaleQueue}. Every gateway does, one at a time. Confined to one context.
 */
public final class RefreshWorker {
  private static final SqlStatement LOCK = SqlStatement.load("ops/derived/lock");
  private static final SqlStatement HAS_STALE = SqlStatement.load("ops/derived/has_stale");
  private static final SqlStatement TAKE = SqlStatement.load("ops/derived/take_stale");

  /** A creator's likes within this time cost one sum. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** Writers may be waiting for the locks that a transaction takes, so it is kept this short. */
  private static final Duration GOAL = Duration.ofMillis(200);

  /** A wait for a lock times out now and then. */
  private static final Duration LOG_FAILURE_AFTER = Duration.ofSeconds(3);

  private static final int MAX_ENTRIES = 20_000;

  private final Database database;
  private final Refresher refresher;
  private final String queue;
  private final OutageLog outage;
  private int entriesPerStep = 500;

  public RefreshWorker(Database database, StaleQueue queue) {
    this.database = database;
    this.refresher =
        switch (queue) {
          case ROLLUPS -> new RollupRefresher();
          case RANKINGS -> new RankingRefresher();
        };
    this.queue = queue.word();
    this.outage = new OutageLog("The update of " + queue.word(), LOG_FAILURE_AFTER);
  }

  /** Takes some entries from the queue, and returns the delay before the next step. */
  public Future<Duration> step() {
    return database
        .one(HAS_STALE, queue)
        .compose(row -> row.getBoolean(0) ? refresher.mayWork(database) : succeededFuture(false))
        .compose(ready -> ready ? refreshStale() : succeededFuture(false))
        .onSuccess(more -> outage.ended())
        .map(more -> more ? Duration.ZERO : POLL_INTERVAL)
        .otherwise(POLL_INTERVAL);
  }

  /** Returns whether there may be more. */
  private Future<Boolean> refreshStale() {
    var spent = Stopwatch.createStarted();
    return database
        .transaction(
            sql ->
                LOCK.one(sql, queue, false)
                    .compose(
                        lock -> lock.getBoolean(0) ? takeAndRefresh(sql) : succeededFuture(false)))
        .andThen(
            ended -> {
              if (ended.cause() instanceof PgException error) {
                outage.began(error);
              }
              boolean slow = ended.failed() || spent.elapsed().compareTo(GOAL) > 0;
              entriesPerStep =
                  Ints.constrainToRange(
                      slow ? entriesPerStep / 2 : entriesPerStep * 2, 1, MAX_ENTRIES);
            });
  }

  private Future<Boolean> takeAndRefresh(SqlClient transaction) {
    return TAKE.one(transaction, queue, entriesPerStep)
        .compose(
            row -> {
              List<Target> entries =
                  Streams.zip(
                          Stream.of(row.getArrayOfIntegers(0)),
                          Stream.of(row.getArrayOfStrings(1)),
                          Target::new)
                      .toList();
              return TwoPhaseCommits.awaitAll(transaction)
                  .compose(committed -> refresher.refresh(transaction, entries))
                  .map(row.getBoolean(2));
            });
  }

  /** Refreshes the next page of everything. A cursor is ">" and the last id. */
  public Future<Page> refreshAllAfter(String cursor) {
    String last = cursor.equals(Page.START) ? "" : cursor.substring(1);
    return refresher
        .mayWork(database)
        .compose(ready -> ready ? refreshPage(last) : new Page(0, cursor).afterPause());
  }

  private Future<Page> refreshPage(String after) {
    return database
        .transaction(
            sql ->
                LOCK.run(sql, queue, true).compose(locked -> refresher.refreshAllAfter(sql, after)))
        .map(page -> new Page(page.count(), page.next() == null ? null : ">" + page.next()));
  }
}
