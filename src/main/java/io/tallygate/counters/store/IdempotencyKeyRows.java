package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Change.Increment;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stores the increments of one transaction that have a key. Only a key's first use counts. */
final class IdempotencyKeyRows {
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_keys");

  /** As in {@code raise_floor.sql}. */
  private static final Duration PURGE_FLOOR_LAG = Duration.ofDays(8);

  private static final Comparator<RowKey> LOCK_ORDER =
      Comparator.comparing(RowKey::target)
          .thenComparingInt(rowKey -> rowKey.key().counter())
          .thenComparing(rowKey -> rowKey.key().user())
          .thenComparing(rowKey -> rowKey.key().text());

  private final SortedMap<RowKey, List<ChangeInTransaction<Increment>>> uses =
      new TreeMap<>(LOCK_ORDER);

  private record RowKey(String target, IdempotencyKey key) {}

  ChangeInTransaction<Increment> add(Increment increment, IdempotencyKey key) {
    var pending = new ChangeInTransaction<>(increment);
    var rowKey = new RowKey(increment.target().id(), key);
    uses.computeIfAbsent(rowKey, absent -> new ArrayList<>(1)).add(pending);
    return pending;
  }

  Future<?> write(SqlClient transaction) {
    if (uses.isEmpty()) {
      return succeededFuture();
    }
    var rowKeys = new ArrayColumns<>(uses.keySet());
    var increments = new ArrayColumns<>(uses.values());
    return CLAIM
        .run(
            transaction,
            rowKeys.text(RowKey::target),
            rowKeys.ints(rowKey -> rowKey.key().counter()),
            rowKeys.text(rowKey -> rowKey.key().user()),
            rowKeys.text(rowKey -> rowKey.key().text()),
            increments.longs(all -> all.get(0).change().delta()),
            increments.longs(IdempotencyKeyRows::latest))
        .map(this::setResults);
  }

  /**
   * The time that the purge goes by. A period's key is needed only until its period is over and
   * stored, so it is dated back by as much as the purge floor lags.
   */
  private static long latest(List<ChangeInTransaction<Increment>> increments) {
    if (increments.get(0).change().id() instanceof IdempotencyKey key
        && IdempotencyKey.isForPeriod(key.text())) {
      return key.periodEnd() + Micros.of(Reaction.MAX_CLOCK_SKEW.minus(PURGE_FLOOR_LAG));
    }
    return increments.stream().mapToLong(use -> use.change().at()).max().orElseThrow();
  }

  private IdempotencyKeyRows setResults(RowSet<Row> existing) {
    var deltas = new HashMap<RowKey, Long>();
    for (Row row : existing) {
      var key = new IdempotencyKey(row.getInteger(1), row.getString(2), row.getString(3));
      deltas.put(new RowKey(row.getString(0), key), row.getLong(4));
    }
    uses.forEach(
        (rowKey, increments) -> {
          for (ChangeInTransaction<Increment> use : increments) {
            long delta = use.change().delta();
            use.setResult(
                ChangeResult.of(statusOf(delta, deltas.putIfAbsent(rowKey, delta)), null));
          }
        });
    return this;
  }

  private static ChangeStatus statusOf(long delta, @Nullable Long earlier) {
    if (earlier == null) {
      return delta == 0 ? ChangeStatus.UNCHANGED : ChangeStatus.CHANGED;
    }
    return earlier == delta ? ChangeStatus.UNCHANGED : ChangeStatus.KEY_REUSED;
  }
}
