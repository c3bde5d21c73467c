package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Tap;
import io.tallygate.model.Outcome;
import io.tallygate.model.Reaction;
import io.tallygate.model.Verdict;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the changes of one transaction that were undone by something that left no row: the erasure
 * of their user, or a removal whose tombstone has been purged.
 *
 * <p>The transaction holds a shared lock from before it looks. So either it sees an erasure, or the
 * erasure waits for its commit, and then finds its rows. Live changes are later than every erasure,
 * so they cost no lookup, however many users are erased.
 */
final class Bygones {
  private static final Statement HOLD = Statement.load("store/hold_bygones");
  private static final Statement GLANCE = Statement.load("store/glance_at_bygones");
  private static final Statement FIND_ERASED = Statement.load("store/find_erased");
  private static final Statement FIND_PURGED = Statement.load("store/find_purged");

  private final SqlClient transaction;
  private final Map<Change, Long> undoneAt = new HashMap<>();

  private Bygones(SqlClient transaction) {
    this.transaction = transaction;
  }

  static Future<Bygones> among(SqlClient transaction, List<Change> changes, Source source) {
    var bygones = new Bygones(transaction);
    if (source.cause() == Source.Cause.ERASE) {
      return succeededFuture(bygones);
    }
    boolean imported = source.cause() == Source.Cause.IMPORT;
    Future<?> held = HOLD.run(transaction, imported);
    Future<Row> glance = GLANCE.one(transaction, imported);
    return held.compose(ignored -> glance)
        .compose(
            row ->
                Future.all(
                    bygones.findErased(changes, row.getLong(0)),
                    row.getBoolean(1) ? bygones.findPurged(changes) : succeededFuture()))
        .map(bygones);
  }

  boolean include(Change change) {
    return !undoneAt.isEmpty() && undoneAt.containsKey(change);
  }

  /** A dropped tap has met a removal. */
  Judged<Change> drop(Change change) {
    long at = requireNonNull(undoneAt.get(change));
    Reaction met = change instanceof Tap tap ? new Reaction(tap.group(), Reaction.NONE, at) : null;
    var judged = new Judged<>(change);
    judged.decide(Outcome.of(Verdict.DROPPED, met));
    return judged;
  }

  private Future<?> findErased(List<Change> changes, long latestErasure) {
    List<Change> suspects = changes.stream().filter(each -> each.at() <= latestErasure).toList();
    if (suspects.isEmpty()) {
      return succeededFuture();
    }
    var columns = new Columns<>(suspects);
    return FIND_ERASED
        .run(transaction, columns.text(Change::user), columns.longs(Change::at))
        .map(found -> note(suspects, found));
  }

  private Future<?> findPurged(List<Change> changes) {
    List<Tap> taps = changes.stream().map(Tap.class::cast).toList();
    var columns = new Columns<>(taps);
    return FIND_PURGED
        .run(
            transaction,
            columns.text(Tap::user),
            columns.longs(Tap::at),
            columns.ints(Tap::group),
            columns.text(tap -> tap.target().id()))
        .map(found -> note(taps, found));
  }

  private Bygones note(List<? extends Change> asked, RowSet<Row> found) {
    found.forEach(row -> undoneAt.put(asked.get(row.getInteger(0) - 1), row.getLong(1)));
    return this;
  }
}
