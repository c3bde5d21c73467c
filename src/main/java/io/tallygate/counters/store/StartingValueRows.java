package io.tallygate.counters.store;

import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.HashMap;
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
    var gains = new HashMap<Key, Long>();
    for (ChangeInTransaction<?> tap : imported) {
      Target target = tap.change().target();
      tap.result()
          .forEachDelta(
              tap.change(),
              (counter, delta) -> gains.merge(new Key(target, counter), delta, Long::sum));
    }
    var columns = new ArrayColumns<>(gains.keySet());
    return TAKE.run(
        transaction,
        columns.text(key -> key.target().id()),
        columns.ints(Key::counter),
        columns.ints(key -> key.target().type()),
        gains.values().toArray(Long[]::new));
  }
}
