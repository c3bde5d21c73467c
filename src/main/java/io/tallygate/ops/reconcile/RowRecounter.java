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

/** The first half of a reconcile: PostgreSQL's counts against its rows. */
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

  /** A count, as a place in the order of checking. */
  record Place(String target, int counter) {
    static final Place START = new Place("", 0);
  }

  /** One page. {@code next} is null after the last. */
  record Page<P>(long checked, long repaired, @Nullable P next) {}

  /** Checks the reply counts of the threads after this one. No cache holds those. */
  Future<Page<Long>> threadsAfter(long comment) {
    return database
        .transaction(
            transaction ->
                LOCK.run(transaction).compose(locked -> REPLIES.one(transaction, comment, PAGE)))
        .map(row -> new Page<>(row.getLong(1), row.getLong(2), row.getLong(0)));
  }

  Future<Page<Place>> after(Place place) {
    return database.transaction(
        transaction ->
            LOCK.run(transaction)
                .compose(
                    locked ->
                        RECOUNT.run(
                            transaction, place.target(), place.counter(), PAGE, ROWS_PER_PAGE))
                .compose(rows -> conclude(transaction, rows.stream().toList())));
  }

  private static Future<Page<Place>> conclude(SqlClient transaction, List<Row> rows) {
    List<Target> corrected =
        rows.stream()
            .filter(row -> row.getBoolean(3))
            .map(row -> new Target(row.getInteger(2), row.getString(0)))
            .toList();
    long counts = rows.stream().filter(row -> row.getInteger(1) != Reaction.NONE).count();
    Row last = Iterables.getLast(rows, null);
    Place next = last == null ? null : new Place(last.getString(0), last.getInteger(1));
    return InvalidationOutbox.add(transaction, corrected, ChangeSource.DIRECT.epoch())
        .map(new Page<>(counts, corrected.size(), next));
  }
}
