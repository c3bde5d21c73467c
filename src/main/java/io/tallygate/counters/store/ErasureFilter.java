package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Reaction;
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
 * Finds the taps of one transaction that must be dropped, although no row says so: either their
 * user was erased later, or they are imported and meet a removal whose tombstone has been purged.
 * An erased user's increments still count, but are stored without the user's name.
 *
 * <p>It must be loaded under the {@link WriterLock}. Current taps are later than every erasure, so
 * they need no lookup, however many users have been erased.
 */
final class ErasureFilter {

  private static final SqlStatement READ_STATE =
      SqlStatement.load("counters/store/read_erasure_state");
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
    if (source.cause() == Cause.ERASE) {
      return succeededFuture(erasures);
    }
    boolean imported = source.cause().isFromFile();
    return READ_STATE
        .one(transaction, imported)
        .compose(
            row ->
                Future.all(
                    erasures.findErased(changes, row.getLong(0)),
                    row.getBoolean(1) ? erasures.findPurged(changes) : succeededFuture()))
        .map(erasures);
  }

  /** Returns the result of a tap that must be dropped, or else null. */
  @Nullable ChangeResult verdictOn(Change change) {
    Long at = undoneAt.isEmpty() ? null : undoneAt.get(change);
    return at == null ? null : dropped(change, at);
  }

  /** A dropped tap gets the result of one that lost to a removal at this time. */
  static ChangeResult dropped(Change change, long at) {
    return ChangeResult.of(
        ChangeStatus.DROPPED,
        change instanceof ReactionChange tap ? new Reaction(tap.group(), Reaction.NONE, at) : null);
  }

  /** Fingerprints an erased user's key, and removes the user from their earlier increments. */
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
        increment.id() instanceof IdempotencyKey key ? key.fingerprinted() : increment.id(),
        increment.at());
  }

  private Future<?> findErased(List<Change> changes, long latestErasure) {
    if (latestErasure < 0) {
      return succeededFuture();
    }
    List<Change> candidates =
        changes.stream()
            .filter(each -> !each.user().isEmpty())
            .filter(each -> each.at() <= latestErasure || keyOf(each) != null)
            .toList();
    if (candidates.isEmpty()) {
      return succeededFuture();
    }
    Object users = new ArrayColumns<>(candidates).text(Change::user);
    return FIND_ERASED.run(transaction, users).compose(found -> noteErased(candidates, found));
  }

  /** Fingerprints any key that the erase has yet to reach, so no key exists in both forms. */
  private Future<?> noteErased(List<Change> candidates, RowSet<Row> found) {
    var keys = new HashSet<ErasedIdempotencyKeys.TargetKey>();
    for (Row row : found) {
      Change change = candidates.get(row.getInteger(0) - 1);
      long erasure = row.getLong(1);
      erasedAt.put(change.user(), erasure);
      IdempotencyKey key = keyOf(change);
      if (key != null) {
        keys.add(new ErasedIdempotencyKeys.TargetKey(change.target(), key));
      } else if (change instanceof ReactionChange && change.at() <= erasure) {
        undoneAt.put(change, erasure);
      }
    }
    return ErasedIdempotencyKeys.fingerprint(transaction, keys);
  }

  private static @Nullable IdempotencyKey keyOf(Change change) {
    return change instanceof Increment increment && increment.id() instanceof IdempotencyKey key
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
            columns.ints(ReactionChange::group),
            columns.text(tap -> tap.target().id()))
        .map(found -> notePurged(taps, found));
  }

  private ErasureFilter notePurged(List<ReactionChange> asked, RowSet<Row> found) {
    found.forEach(row -> undoneAt.put(asked.get(row.getInteger(0) - 1), row.getLong(1)));
    return this;
  }
}
