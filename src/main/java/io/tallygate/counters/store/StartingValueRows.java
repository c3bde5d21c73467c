package io.tallygate.counters.store;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;

/**
 * Keeps a count right when its reactions are imported after its total. The total included them, so
 * each one lowers the count's starting value in the transaction that stores it.
 */
final class StartingValueRows {
  private static final SqlStatement LOCK = SqlStatement.load("counters/store/lock_starts_shared");
  private static final SqlStatement TAKE = SqlStatement.load("counters/store/take_from_starts");

  private StartingValueRows() {}

  private record Key(Target target, int counter) {}

  /** This must come before the transaction locks any row. */
  static Future<?> lock(SqlClient transaction) {
    return LOCK.run(transaction);
  }

  static Future<?> lower(SqlClient transaction, List<ChangeInTransaction<?>> imported) {
    Multiset<Key> added = HashMultiset.create();
    for (ChangeInTransaction<?> tap : imported) {
      if (tap.result().status() == ChangeStatus.CHANGED) {
        added.add(new Key(tap.change().target(), tap.change().counter()));
      }
    }
    var columns = new ArrayColumns<>(added.elementSet());
    return TAKE.run(
        transaction,
        columns.text(key -> key.target().id()),
        columns.ints(Key::counter),
        columns.ints(key -> key.target().type()),
        columns.longs(added::count));
  }
}
