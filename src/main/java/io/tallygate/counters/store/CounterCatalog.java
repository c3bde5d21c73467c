package io.tallygate.counters.store;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Ascii;
import io.tallygate.model.Counter;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;

/** Records in PostgreSQL what all gateways must agree on: the counters, and the partitions. */
public final class CounterCatalog {
  private static final SqlStatement LOCK = SqlStatement.load("counters/store/lock_catalog");
  private static final SqlStatement CHANGED =
      SqlStatement.load("counters/store/find_changed_counters");
  private static final SqlStatement HAS_DATA = SqlStatement.load("counters/store/has_data");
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

  /** It writes only if something has changed, because on Citus that needs every worker. */
  private static Future<?> declare(SqlClient transaction, Object[] parameters) {
    return LOCK.run(transaction)
        .compose(locked -> CHANGED.list(transaction, row -> row, parameters))
        .compose(changed -> Futures.forEach(changed, row -> checkChange(transaction, row)))
        .compose(
            checked ->
                checked.isEmpty() ? succeededFuture() : DECLARE.run(transaction, parameters));
  }

  private static Future<Void> checkChange(SqlClient transaction, Row change) {
    String conflict = change.getString(2);
    if (conflict == null) {
      return succeededFuture();
    }
    Future<Boolean> conflicts =
        change.getBoolean(1)
            ? HAS_DATA.run(transaction, change.getInteger(0)).map(rows -> rows.size() > 0)
            : succeededFuture(true);
    return conflicts.compose(
        yes -> yes ? failedFuture(new MisconfiguredException(conflict)) : succeededFuture());
  }

  /** Records this number of partitions, unless one is recorded already. */
  public static Future<?> declarePartitions(Pool pool, int count) {
    return pool.withTransaction(
        transaction -> LOCK.run(transaction).compose(locked -> PARTITIONS.run(transaction, count)));
  }
}
