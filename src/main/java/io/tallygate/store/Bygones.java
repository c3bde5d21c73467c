package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Addition;
import io.tallygate.model.Change.Tap;
import io.tallygate.model.Identity;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the taps of one transaction that were undone by something that left no row: the erasure of
 * their user, or a removal whose tombstone has been purged. An erased user's additions still count,
 * and are stored without the user's name.
 *
 * <p>The transaction holds a shared lock from before it looks. So either it sees an erasure, or the
 * erasure waits for its commit, and then finds its rows. Live taps are later than every erasure, so
 * they cost no lookup, however many users are erased.
 */
final class Bygones {
  private static final Statement HOLD = Statement.load("store/hold_bygones");
  private static final Statement GLANCE = Statement.load("store/glance_at_bygones");
  private static final Statement FIND_ERASED = Statement.load("store/find_erased");
  private static final Statement FIND_PURGED = Statement.load("store/find_purged");

  private final SqlClient transaction;
  private final Map<Change, Long> undoneAt = new HashMap<>();
  private final Map<String, Long> erasedAt = new HashMap<>();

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
    var met = new Reaction(((Tap) change).group(), Reaction.NONE, at);
    var judged = new Judged<>(change);
    judged.decide(Outcome.of(Verdict.DROPPED, met));
    return judged;
  }

  /** An addition from before its user's erasure loses its user, and any key of theirs its name. */
  Addition withoutErasedUser(Addition addition) {
    Long erasure = erasedAt.get(addition.user());
    if (erasure == null) {
      return addition;
    }
    return new Addition(
        addition.target(),
        addition.counter(),
        addition.at() <= erasure ? "" : addition.user(),
        addition.delta(),
        addition.identity() instanceof Identity.Key key ? key.fingerprinted() : addition.identity(),
        addition.at());
  }

  private Future<?> findErased(List<Change> changes, long latestErasure) {
    if (latestErasure < 0) {
      return succeededFuture();
    }
    List<Change> suspects =
        changes.stream()
            .filter(
                each ->
                    !each.user().isEmpty() && (each.at() <= latestErasure || keyOf(each) != null))
            .toList();
    if (suspects.isEmpty()) {
      return succeededFuture();
    }
    Object users = new Columns<>(suspects).text(Change::user);
    return FIND_ERASED.run(transaction, users).compose(found -> noteErased(suspects, found));
  }

  /** A key that the erase has yet to reach is moved now, so that it is found in one form only. */
  private Future<?> noteErased(List<Change> suspects, RowSet<Row> found) {
    var keys = new HashSet<ErasedKeys.Named>();
    for (Row row : found) {
      Change change = suspects.get(row.getInteger(0) - 1);
      long erasure = row.getLong(1);
      erasedAt.put(change.user(), erasure);
      Identity.Key key = keyOf(change);
      if (key != null) {
        keys.add(new ErasedKeys.Named(change.target(), key));
      } else if (change instanceof Tap && change.at() <= erasure) {
        undoneAt.put(change, erasure);
      }
    }
    return ErasedKeys.fingerprint(transaction, keys);
  }

  private static Identity.@Nullable Key keyOf(Change change) {
    return change instanceof Addition addition && addition.identity() instanceof Identity.Key key
        ? key
        : null;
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
