package io.tallygate.counters.groupcommit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.counters.store.TargetGuard;
import io.tallygate.model.Count;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Micros;
import io.tallygate.model.Target;
import io.tallygate.model.TargetAccess;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The counts that one transaction has locked. It sums their updates, and writes each once. */
public final class LockedCounts {
  private static final SqlStatement LOCK = SqlStatement.load("counters/groupcommit/lock_counts");
  private static final SqlStatement UPDATE =
      SqlStatement.load("counters/groupcommit/update_counts");

  private final TargetGuard targets;
  private final Map<CounterKey, Update> updates = new LinkedHashMap<>();
  private final List<CountDelta> deltas = new ArrayList<>();

  private static final class Update {
    long value;
    long held;
    long writes;

    boolean changesAnything() {
      return writes > 0 || held != 0;
    }
  }

  LockedCounts(List<CounterKey> keys, TargetGuard targets) {
    this.targets = targets;
    keys.forEach(key -> updates.put(key, new Update()));
  }

  public Set<CounterKey> keys() {
    return updates.keySet();
  }

  public TargetAccess accessOf(CounterKey key) {
    return targets.accessOf(key.target());
  }

  /** Notes an accepted write, which may leave the value as it is. The user may be empty. */
  public void recordWrite(CounterKey key, String user, long delta) {
    recordWrite(new CountDelta(key.target(), key.counter(), user, delta, Micros.now()));
  }

  public void recordWrite(CountDelta write) {
    Update update = requireNonNull(updates.get(new CounterKey(write.target(), write.counter())));
    update.value += write.delta();
    update.writes++;
    if (write.delta() != 0) {
      deltas.add(write);
    }
  }

  /** Changes the part of the value that is reserved, which callers do not see in the count. */
  public void addToHeld(CounterKey key, long delta) {
    requireNonNull(updates.get(key)).held += delta;
  }

  Future<?> lock(SqlClient transaction) {
    var columns = new ArrayColumns<>(keys());
    return LOCK.run(
        transaction,
        columns.text(CounterKey::id),
        columns.ints(CounterKey::counter),
        columns.ints(key -> key.target().type()));
  }

  /** Writes the updates, and returns the new counts. */
  Future<Map<Target, List<Count>>> store(SqlClient transaction, ChangeListeners listeners) {
    var keys = new ArrayColumns<>(keys());
    var changes = new ArrayColumns<>(updates.values());
    // This also locks the shard layouts, so the shard that the update names is the one to tell.
    Future<?> invalidated = InvalidationOutbox.addForCounts(transaction, changedTargets());
    Future<RowSet<Row>> updated =
        UPDATE.run(
            transaction,
            keys.text(CounterKey::id),
            keys.ints(CounterKey::counter),
            changes.ints(each -> each.changesAnything() ? 1 : 0),
            changes.longs(each -> each.value),
            changes.longs(each -> each.held),
            changes.longs(each -> each.writes));
    Future<?> notified = listeners.notify(transaction, deltas);

    Future<?> queued = StaleQueue.addTargets(transaction, changedTargets());
    return Future.all(updated, notified, queued, invalidated).map(all -> counts(updated.result()));
  }

  private List<Target> changedTargets() {
    return Maps.filterValues(updates, Update::changesAnything).keySet().stream()
        .map(CounterKey::target)
        .toList();
  }

  private static Map<Target, List<Count>> counts(RowSet<Row> rows) {
    var counts = new HashMap<Target, List<Count>>();
    for (Row row : rows) {
      var target = new Target(row.getInteger(0), row.getString(1), row.getLong(5));
      var count = new Count(row.getInteger(2), row.getLong(3), row.getLong(4));
      counts.computeIfAbsent(target, first -> new ArrayList<>()).add(count);
    }
    return counts;
  }
}
