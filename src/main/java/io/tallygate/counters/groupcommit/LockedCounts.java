package io.tallygate.counters.groupcommit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.model.Count;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Micros;
import io.tallygate.model.Target;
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

/** The counts that one transaction holds, and what it does to them: one write for each. */
public final class LockedCounts {
  private static final SqlStatement LOCK = SqlStatement.load("counters/groupcommit/lock_counts");
  private static final SqlStatement REVISE =
      SqlStatement.load("counters/groupcommit/update_counts");

  private final Map<CounterKey, Revision> revisions = new LinkedHashMap<>();
  private final List<CountDelta> deltas = new ArrayList<>();

  private static final class Revision {
    long value;
    long held;
    long writes;

    boolean changesAnything() {
      return writes > 0 || held != 0;
    }
  }

  LockedCounts(List<CounterKey> counterKeys) {
    counterKeys.forEach(counterKey -> revisions.put(counterKey, new Revision()));
  }

  public Set<CounterKey> keys() {
    return revisions.keySet();
  }

  /** Notes an accepted write, which may leave the value as it is. The user may be empty. */
  public void write(CounterKey counterKey, String user, long delta) {
    Revision revision = requireNonNull(revisions.get(counterKey));
    revision.value += delta;
    revision.writes++;
    if (delta != 0) {
      deltas.add(
          new CountDelta(counterKey.target(), counterKey.counter(), user, delta, Micros.now()));
    }
  }

  /** Hides more of the value from callers, or less. */
  public void hold(CounterKey counterKey, long delta) {
    requireNonNull(revisions.get(counterKey)).held += delta;
  }

  Future<?> lock(SqlClient transaction) {
    var columns = new ArrayColumns<>(keys());
    return LOCK.run(
        transaction,
        columns.text(CounterKey::id),
        columns.ints(CounterKey::counter),
        columns.ints(counterKey -> counterKey.target().type()));
  }

  /** Returns the counts as they now stand. */
  Future<Map<Target, List<Count>>> store(SqlClient transaction, ChangeListeners listeners) {
    var counterKeys = new ArrayColumns<>(keys());
    var changes = new ArrayColumns<>(revisions.values());
    // Marking also holds the layouts, so the shard that is named next is the one to tell.
    Future<?> marked = InvalidationOutbox.addForCounts(transaction, changedTargets());
    Future<RowSet<Row>> revised =
        REVISE.run(
            transaction,
            counterKeys.text(CounterKey::id),
            counterKeys.ints(CounterKey::counter),
            changes.ints(each -> each.changesAnything() ? 1 : 0),
            changes.longs(each -> each.value),
            changes.longs(each -> each.held),
            changes.longs(each -> each.writes));
    Future<?> journalled = listeners.notify(transaction, deltas);

    return Future.all(revised, journalled, marked).map(all -> counts(revised.result()));
  }

  private List<Target> changedTargets() {
    return Maps.filterValues(revisions, Revision::changesAnything).keySet().stream()
        .map(CounterKey::target)
        .toList();
  }

  private static Map<Target, List<Count>> counts(RowSet<Row> rows) {
    var counts = new HashMap<Target, List<Count>>();
    for (Row row : rows) {
      counts
          .computeIfAbsent(
              new Target(row.getInteger(0), row.getString(1), row.getLong(5)),
              first -> new ArrayList<>())
          .add(new Count(row.getInteger(2), row.getLong(3), row.getLong(4)));
    }
    return counts;
  }
}
