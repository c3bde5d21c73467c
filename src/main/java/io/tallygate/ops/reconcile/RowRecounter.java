package io.tallygate.ops.reconcile;

import com.google.common.collect.Iterables;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.model.Reaction;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first half of a reconcile: it checks PostgreSQL's counts against their rows. */
final class RowRecounter {
  private static final SqlStatement LOCK = SqlStatement.load("ops/reconcile/lock_recount");
  private static final SqlStatement RECOUNT = SqlStatement.load("ops/reconcile/recount");
  private static final SqlStatement REPLIES = SqlStatement.load("ops/reconcile/recount_replies");
  private static final int PAGE = 500;
  private static final int ROWS_PER_PAGE = 2_000_000;

  private final Database database;

  RowRecounter(Database database) {
    this.database = database;
  }

  /** The last count that was checked. Counts are checked in the order of target, then counter. */
  record Cursor(String target, int counter) {
    static final Cursor START = new Cursor("", 0);
  }

  /** One page. {@code next} is null after the last. */
  record Page<P>(long checked, long repaired, @Nullable P next) {}

  /** Checks the reply counts of the next threads. They are not cached, so need no invalidation. */
  Future<Page<Long>> threadsAfter(long comment) {
    return database
        .transaction(sql -> LOCK.run(sql).compose(locked -> REPLIES.one(sql, comment, PAGE)))
        .map(row -> new Page<>(row.getLong(1), row.getLong(2), row.getLong(0)));
  }

  Future<Page<Cursor>> after(Cursor cursor) {
    return database.transaction(sql -> LOCK.run(sql).compose(locked -> recount(sql, cursor)));
  }

  private static Future<Page<Cursor>> recount(SqlClient transaction, Cursor cursor) {
    return RECOUNT
        .run(transaction, cursor.target(), cursor.counter(), PAGE, ROWS_PER_PAGE)
        .compose(rows -> invalidateCorrected(transaction, rows.stream().toList()));
  }

  private static Future<Page<Cursor>> invalidateCorrected(SqlClient transaction, List<Row> rows) {
    List<Target> corrected =
        rows.stream()
            .filter(row -> row.getBoolean(3))
            .map(row -> new Target(row.getInteger(2), row.getString(0)))
            .toList();
    long counts = rows.stream().filter(row -> row.getInteger(1) != Reaction.NONE).count();
    Row last = Iterables.getLast(rows, null);
    Cursor next = last == null ? null : new Cursor(last.getString(0), last.getInteger(1));
    return InvalidationOutbox.add(transaction, corrected, ChangeSource.DIRECT.epoch())
        .map(new Page<>(counts, corrected.size(), next));
  }
}
