package io.tallygate.ops.reconcile;

import com.google.common.collect.Iterables;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.model.Reaction;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The first half of a reconcile: it checks PostgreSQL's counts against their rows. */
record RowRecounter(Database database) {
  private static final SqlStatement LOCK = SqlStatement.load("ops/reconcile/lock_recount");
  private static final SqlStatement RECOUNT = SqlStatement.load("ops/reconcile/recount");
  private static final SqlStatement REPLIES = SqlStatement.load("ops/reconcile/recount_replies");
  private static final int PAGE = 500;
  private static final int ROWS_PER_PAGE = 2_000_000;

  /** One page. {@code last} is the last thing that it checked, or null if nothing was left. */
  record Page(long checked, long repaired, @Nullable String last) {}

  /** Checks the reply counts of the next threads. They are not cached, so need no invalidation. */
  Future<Page> threadsAfter(long comment) {
    return database
        .transaction(sql -> LOCK.run(sql).compose(locked -> REPLIES.one(sql, comment, PAGE)))
        .map(
            row ->
                new Page(row.getLong(1), row.getLong(2), Objects.toString(row.getLong(0), null)));
  }

  /** Checks the next counts, in the order of target and then counter. */
  Future<Page> countsAfter(int counter, String target) {
    return database.transaction(
        sql ->
            LOCK.run(sql)
                .compose(
                    locked -> RECOUNT.list(sql, row -> row, target, counter, PAGE, ROWS_PER_PAGE))
                .compose(rows -> invalidateCorrected(sql, rows)));
  }

  private static Future<Page> invalidateCorrected(SqlClient transaction, List<Row> rows) {
    List<Target> corrected =
        rows.stream()
            .filter(row -> row.getBoolean(3))
            .map(row -> new Target(row.getInteger(2), row.getString(0)))
            .toList();
    long counts = rows.stream().filter(row -> row.getInteger(1) != Reaction.NONE).count();
    Row last = Iterables.getLast(rows, null);
    String cursor = last == null ? null : last.getInteger(1) + " " + last.getString(0);
    return InvalidationOutbox.add(transaction, corrected)
        .map(new Page(counts, corrected.size(), cursor));
  }
}
