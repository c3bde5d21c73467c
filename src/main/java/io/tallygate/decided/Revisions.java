package io.tallygate.decided;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tallygate.model.Count;
import io.tallygate.model.Micros;
import io.tallygate.model.Movement;
import io.tallygate.model.Target;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.tallygate.store.Journal;
import io.tallygate.store.Repairs;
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
public final class Revisions {
  private static final Statement LOCK = Statement.load("decided/lock_counts");
  private static final Statement REVISE = Statement.load("decided/revise_counts");

  private final Map<Account, Revision> revisions = new LinkedHashMap<>();
  private final List<Movement> movements = new ArrayList<>();

  private static final class Revision {
    long value;
    long held;
    long writes;

    boolean changesAnything() {
      return writes > 0 || held != 0;
    }
  }

  Revisions(List<Account> accounts) {
    accounts.forEach(account -> revisions.put(account, new Revision()));
  }

  public Set<Account> accounts() {
    return revisions.keySet();
  }

  /** Notes an accepted write, which may leave the value as it is. The user may be empty. */
  public void write(Account account, String user, long delta) {
    Revision revision = requireNonNull(revisions.get(account));
    revision.value += delta;
    revision.writes++;
    if (delta != 0) {
      movements.add(new Movement(account.target(), account.counter(), user, delta, Micros.now()));
    }
  }

  /** Hides more of the value from callers, or less. */
  public void hold(Account account, long delta) {
    requireNonNull(revisions.get(account)).held += delta;
  }

  Future<?> lock(SqlClient transaction) {
    var columns = new Columns<>(accounts());
    return LOCK.run(
        transaction,
        columns.text(Account::id),
        columns.ints(Account::counter),
        columns.ints(account -> account.target().type()));
  }

  /** Returns the counts as they now stand. */
  Future<Map<Target, List<Count>>> store(SqlClient transaction, Journal journal) {
    var accounts = new Columns<>(accounts());
    var changes = new Columns<>(revisions.values());
    // Marking also holds the layouts, so the shard that is named next is the one to tell.
    Future<?> marked = Repairs.markCounts(transaction, changedTargets());
    Future<RowSet<Row>> revised =
        REVISE.run(
            transaction,
            accounts.text(Account::id),
            accounts.ints(Account::counter),
            changes.ints(each -> each.changesAnything() ? 1 : 0),
            changes.longs(each -> each.value),
            changes.longs(each -> each.held),
            changes.longs(each -> each.writes));
    Future<?> journalled = journal.write(transaction, movements);

    return Future.all(revised, journalled, marked).map(all -> counts(revised.result()));
  }

  private List<Target> changedTargets() {
    return Maps.filterValues(revisions, Revision::changesAnything).keySet().stream()
        .map(Account::target)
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
