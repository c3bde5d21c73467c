package io.tallygate.counters.store;

import static io.vertx.core.Future.failedFuture;

import com.google.common.base.Ascii;
import io.tallygate.model.Counter;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;

/** Records in PostgreSQL what all gateways must agree on: the counters, and the partitions. */
public final class CounterCatalog {
  private static final SqlStatement LOCK = SqlStatement.load("counters/store/lock_catalog");
  private static final SqlStatement CONFLICTS =
      SqlStatement.load("counters/store/find_counter_conflicts");
  private static final SqlStatement DECLARE = SqlStatement.load("counters/store/declare_counters");
  private static final SqlStatement PARTITIONS =
      SqlStatement.load("counters/store/declare_partitions");

  private CounterCatalog() {}

  /** Fails with {@link MisconfiguredException} if a counter with data would change its meaning. */
  public static Future<?> declare(Pool pool, TypeRegistry types) {
    var columns = new ArrayColumns<>(types.counters().toList());
    Object[] parameters = {
      columns.ints(Counter::id),
      columns.text(Counter::type),
      columns.text(Counter::name),
      columns.text(counter -> Ascii.toLowerCase(counter.kind().name())),
      columns.text(Counter::group),
      columns.ints(Counter::typeId)
    };
    return pool.withTransaction(transaction -> declare(transaction, parameters));
  }

  private static Future<?> declare(SqlClient transaction, Object[] parameters) {
    return LOCK.run(transaction)
        .compose(locked -> CONFLICTS.list(transaction, row -> row.getString(0), parameters))
        .compose(
            conflicts ->
                conflicts.isEmpty()
                    ? DECLARE.run(transaction, parameters)
                    : failedFuture(new MisconfiguredException(conflicts.get(0))));
  }

  /** Records this number of partitions, unless one is recorded already. */
  public static Future<?> declarePartitions(Pool pool, int count) {
    return pool.withTransaction(
        transaction -> LOCK.run(transaction).compose(locked -> PARTITIONS.run(transaction, count)));
  }
}
