package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Change.Addition;
import io.tallygate.model.Identity;
import io.tallygate.model.Outcome;
import io.tallygate.model.Verdict;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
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
final class KeyRows {
  private static final Statement CLAIM = Statement.load("store/claim_keys");
  private static final Comparator<Slot> LOCK_ORDER =
      Comparator.comparing(Slot::target)
          .thenComparingInt(slot -> slot.key().counter())
          .thenComparing(slot -> slot.key().user())
          .thenComparing(slot -> slot.key().text());

  private final SortedMap<Slot, List<Judged<Addition>>> uses = new TreeMap<>(LOCK_ORDER);

  private record Slot(String target, Identity.Key key) {}

  Judged<Addition> add(Addition addition, Identity.Key key) {
    var judged = new Judged<>(addition);
    var slot = new Slot(addition.target().id(), key);
    uses.computeIfAbsent(slot, absent -> new ArrayList<>(1)).add(judged);
    return judged;
  }

  Future<?> write(SqlClient transaction) {
    if (uses.isEmpty()) {
      return succeededFuture();
    }
    var slots = new Columns<>(uses.keySet());
    var additions = new Columns<>(uses.values());
    return CLAIM
        .run(
            transaction,
            slots.text(Slot::target),
            slots.ints(slot -> slot.key().counter()),
            slots.text(slot -> slot.key().user()),
            slots.text(slot -> slot.key().text()),
            additions.longs(all -> all.get(0).change().delta()),
            additions.longs(KeyRows::latest))
        .map(this::judge);
  }

  private static long latest(List<Judged<Addition>> additions) {
    return additions.stream().mapToLong(use -> use.change().at()).max().orElseThrow();
  }

  private KeyRows judge(RowSet<Row> existing) {
    var deltas = new HashMap<Slot, Long>();
    for (Row row : existing) {
      var key = new Identity.Key(row.getInteger(1), row.getString(2), row.getString(3));
      deltas.put(new Slot(row.getString(0), key), row.getLong(4));
    }
    uses.forEach(
        (slot, additions) -> {
          for (Judged<Addition> use : additions) {
            long delta = use.change().delta();
            use.decide(Outcome.of(verdict(delta, deltas.putIfAbsent(slot, delta)), null));
          }
        });
    return this;
  }

  private static Verdict verdict(long delta, @Nullable Long earlier) {
    if (earlier == null) {
      return delta == 0 ? Verdict.UNCHANGED : Verdict.CHANGED;
    }
    return earlier == delta ? Verdict.UNCHANGED : Verdict.KEY_REUSED;
  }
}
