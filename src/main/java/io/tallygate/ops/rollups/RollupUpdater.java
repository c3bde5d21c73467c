package io.tallygate.ops.rollups;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.model.Target;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;

/**
 * Computes users' rollups from the rows, and stores those that differ. A rollup is always summed
 * anew and never adjusted, so a change of any kind only has to queue the users or targets that it
 * touched.
 *
 * <p>Every gateway works on the queue, one at a time. Confined to one context.
 */
public final class RollupUpdater {
  private static final SqlStatement LOCK = SqlStatement.load("ops/rollups/lock");
  private static final SqlStatement HAS_STALE = SqlStatement.load("ops/rollups/has_stale");
  private static final SqlStatement TAKE = SqlStatement.load("ops/rollups/take_stale");
  private static final SqlStatement COMPUTE = SqlStatement.load("ops/rollups/compute");
  private static final SqlStatement CANDIDATES = SqlStatement.load("ops/rollups/read_candidates");

  /** A creator's likes within this time cost one sum. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  /** Writers may be waiting for the lock that a transaction shares, so it is kept this short. */
  private static final Duration GOAL = Duration.ofMillis(200);

  private static final int MAX_ENTRIES = 20_000;
  private static final int PAGE_SIZE = 500;

  /** The work pauses at this many, so that it never causes the cache to be abandoned. */
  private static final int MAX_INVALIDATIONS = 10_000;

  private final Database database;
  private final OutageLog outage = new OutageLog("The update of rollups");
  private int entriesPerStep = PAGE_SIZE;

  public RollupUpdater(Database database) {
    this.database = database;
  }

  /** Takes some entries from the queue, and returns the delay before the next step. */
  public Future<Duration> step() {
    return database
        .one(HAS_STALE)
        .compose(row -> row.getBoolean(0) ? cacheKeepsUp() : succeededFuture(false))
        .compose(ready -> ready ? updateStale() : succeededFuture(false))
        .map(more -> more ? Duration.ZERO : POLL_INTERVAL)
        .otherwise(POLL_INTERVAL);
  }

  /** Returns whether there may be more. */
  private Future<Boolean> updateStale() {
    var spent = Stopwatch.createStarted();
    return database
        .transaction(
            sql ->
                LOCK.one(sql, false)
                    .compose(
                        lock -> lock.getBoolean(0) ? takeAndCompute(sql) : succeededFuture(false)))
        .onSuccess(more -> outage.ended())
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

  private Future<Boolean> takeAndCompute(SqlClient transaction) {
    return TAKE.one(transaction, entriesPerStep)
        .compose(
            row -> compute(transaction, row.getArrayOfStrings(0), false).map(row.getBoolean(1)));
  }

  /**
   * Computes the rollups of the next page of all users. The page counts those that were wrong for
   * no reason that the queue knows of. A cursor is ">" and the last user.
   */
  public Future<Page> updateAllAfter(String cursor) {
    return cacheKeepsUp()
        .compose(
            ready ->
                ready
                    ? database
                        .list(
                            CANDIDATES,
                            row -> row.getString(0),
                            cursor.equals(Page.START) ? "" : cursor.substring(1),
                            PAGE_SIZE)
                        .compose(this::updatePage)
                    : new Page(0, cursor).afterPause());
  }

  private Future<Page> updatePage(List<String> users) {
    if (users.isEmpty()) {
      return succeededFuture(Page.DONE);
    }
    return database
        .transaction(
            sql ->
                LOCK.run(sql, true)
                    .compose(locked -> compute(sql, users.toArray(String[]::new), true)))
        .map(wrong -> new Page(wrong, ">" + Iterables.getLast(users)));
  }

  private static Future<Long> compute(SqlClient transaction, String[] users, boolean countsWrong) {
    return WriterLock.share(transaction)
        .compose(locked -> COMPUTE.list(transaction, row -> row, users, countsWrong))
        .compose(
            changed ->
                InvalidationOutbox.addForCounts(
                        transaction,
                        Lists.transform(
                            changed, row -> new Target(row.getInteger(0), row.getString(1))))
                    .map(changed.stream().filter(row -> row.getBoolean(2)).count()));
  }

  private Future<Boolean> cacheKeepsUp() {
    return InvalidationBacklog.read(database).map(waiting -> waiting.size() < MAX_INVALIDATIONS);
  }
}
