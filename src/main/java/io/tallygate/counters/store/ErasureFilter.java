package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Reaction;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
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
final class ErasureFilter {
  private static final SqlStatement HOLD = SqlStatement.load("counters/store/lock_erasures_shared");
  private static final SqlStatement GLANCE = SqlStatement.load("counters/store/read_erasure_state");
  private static final SqlStatement FIND_ERASED = SqlStatement.load("counters/store/find_erased");
  private static final SqlStatement FIND_PURGED = SqlStatement.load("counters/store/find_purged");

  private final SqlClient transaction;
  private final Map<Change, Long> undoneAt = new HashMap<>();
  private final Map<String, Long> erasedAt = new HashMap<>();

  private ErasureFilter(SqlClient transaction) {
    this.transaction = transaction;
  }

  static Future<ErasureFilter> load(
      SqlClient transaction, List<Change> changes, ChangeSource source) {
    var erasures = new ErasureFilter(transaction);
    if (source.cause() == ChangeSource.Cause.ERASE) {
      return succeededFuture(erasures);
    }
    boolean imported = source.cause() == ChangeSource.Cause.IMPORT;
    Future<?> held = HOLD.run(transaction, imported);
    Future<Row> glance = GLANCE.one(transaction, imported);
    return held.compose(ignored -> glance)
        .compose(
            row ->
                Future.all(
                    erasures.findErased(changes, row.getLong(0)),
                    row.getBoolean(1) ? erasures.findPurged(changes) : succeededFuture()))
        .map(erasures);
  }

  boolean drops(Change change) {
    return !undoneAt.isEmpty() && undoneAt.containsKey(change);
  }

  /** A dropped tap has met a removal. */
  PendingChange<Change> drop(Change change) {
    long at = requireNonNull(undoneAt.get(change));
    var met = new Reaction(((ReactionChange) change).group(), Reaction.NONE, at);
    var pending = new PendingChange<>(change);
    pending.setResult(WriteResult.of(WriteStatus.DROPPED, met));
    return pending;
  }

  /** An addition from before its user's erasure loses its user, and any key of theirs its name. */
  Increment withoutErasedUser(Increment increment) {
    Long erasure = erasedAt.get(increment.user());
    if (erasure == null) {
      return increment;
    }
    return new Increment(
        increment.target(),
        increment.counter(),
        increment.at() <= erasure ? "" : increment.user(),
        increment.delta(),
        increment.id() instanceof IncrementId.IdempotencyKey key
            ? key.fingerprinted()
            : increment.id(),
        increment.at());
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
    Object users = new ArrayColumns<>(suspects).text(Change::user);
    return FIND_ERASED.run(transaction, users).compose(found -> noteErased(suspects, found));
  }

  /** A key that the erase has yet to reach is moved now, so that it is found in one form only. */
  private Future<?> noteErased(List<Change> suspects, RowSet<Row> found) {
    var keys = new HashSet<ErasedUserKeys.TargetKey>();
    for (Row row : found) {
      Change change = suspects.get(row.getInteger(0) - 1);
      long erasure = row.getLong(1);
      erasedAt.put(change.user(), erasure);
      IncrementId.IdempotencyKey key = keyOf(change);
      if (key != null) {
        keys.add(new ErasedUserKeys.TargetKey(change.target(), key));
      } else if (change instanceof ReactionChange && change.at() <= erasure) {
        undoneAt.put(change, erasure);
      }
    }
    return ErasedUserKeys.fingerprint(transaction, keys);
  }

  private static IncrementId.@Nullable IdempotencyKey keyOf(Change change) {
    return change instanceof Increment increment
            && increment.id() instanceof IncrementId.IdempotencyKey key
        ? key
        : null;
  }

  private Future<?> findPurged(List<Change> changes) {
    List<ReactionChange> taps = changes.stream().map(ReactionChange.class::cast).toList();
    var columns = new ArrayColumns<>(taps);
    return FIND_PURGED
        .run(
            transaction,
            columns.text(ReactionChange::user),
            columns.longs(ReactionChange::at),
            columns.ints(ReactionChange::group),
            columns.text(tap -> tap.target().id()))
        .map(found -> note(taps, found));
  }

  private ErasureFilter note(List<? extends Change> asked, RowSet<Row> found) {
    found.forEach(row -> undoneAt.put(asked.get(row.getInteger(0) - 1), row.getLong(1)));
    return this;
  }
}
