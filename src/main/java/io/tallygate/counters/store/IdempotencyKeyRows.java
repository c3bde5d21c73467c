package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Change.Increment;
import io.tallygate.model.IncrementId;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The keyed additions of one transaction. Only the first use of a key counts. */
final class IdempotencyKeyRows {
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_keys");
  private static final Comparator<Slot> LOCK_ORDER =
      Comparator.comparing(Slot::target)
          .thenComparingInt(slot -> slot.key().counter())
          .thenComparing(slot -> slot.key().user())
          .thenComparing(slot -> slot.key().text());

  private final SortedMap<Slot, List<PendingChange<Increment>>> uses = new TreeMap<>(LOCK_ORDER);

  private record Slot(String target, IncrementId.IdempotencyKey key) {}

  PendingChange<Increment> add(Increment increment, IncrementId.IdempotencyKey key) {
    var pending = new PendingChange<>(increment);
    var slot = new Slot(increment.target().id(), key);
    uses.computeIfAbsent(slot, absent -> new ArrayList<>(1)).add(pending);
    return pending;
  }

  Future<?> write(SqlClient transaction) {
    if (uses.isEmpty()) {
      return succeededFuture();
    }
    var slots = new ArrayColumns<>(uses.keySet());
    var additions = new ArrayColumns<>(uses.values());
    return CLAIM
        .run(
            transaction,
            slots.text(Slot::target),
            slots.ints(slot -> slot.key().counter()),
            slots.text(slot -> slot.key().user()),
            slots.text(slot -> slot.key().text()),
            additions.longs(all -> all.get(0).change().delta()),
            additions.longs(IdempotencyKeyRows::latest))
        .map(this::judge);
  }

  private static long latest(List<PendingChange<Increment>> additions) {
    return additions.stream().mapToLong(use -> use.change().at()).max().orElseThrow();
  }

  private IdempotencyKeyRows judge(RowSet<Row> existing) {
    var deltas = new HashMap<Slot, Long>();
    for (Row row : existing) {
      var key =
          new IncrementId.IdempotencyKey(row.getInteger(1), row.getString(2), row.getString(3));
      deltas.put(new Slot(row.getString(0), key), row.getLong(4));
    }
    uses.forEach(
        (slot, additions) -> {
          for (PendingChange<Increment> use : additions) {
            long delta = use.change().delta();
            use.setResult(WriteResult.of(verdict(delta, deltas.putIfAbsent(slot, delta)), null));
          }
        });
    return this;
  }

  private static WriteStatus verdict(long delta, @Nullable Long earlier) {
    if (earlier == null) {
      return delta == 0 ? WriteStatus.UNCHANGED : WriteStatus.CHANGED;
    }
    return earlier == delta ? WriteStatus.UNCHANGED : WriteStatus.KEY_REUSED;
  }
}
