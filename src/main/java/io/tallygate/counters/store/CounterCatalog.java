package io.tallygate.counters.store;

import static io.vertx.core.Future.failedFuture;

import io.tallygate.model.Counter;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Locale;

/** Records in PostgreSQL what all gateways must agree on: the counters, and the partitions. */
public final class CounterCatalog {
  private static final SqlStatement LOCK = SqlStatement.load("counters/store/lock_catalog");
  private static final SqlStatement CONFLICTS =
      SqlStatement.load("counters/store/find_counter_conflicts");
  private static final SqlStatement DECLARE = SqlStatement.load("counters/store/declare_counters");
  private static final SqlStatement PARTITIONS =
      SqlStatement.load("counters/store/declare_partitions");

  private CounterCatalog() {}

  private record Declared(TargetType type, Counter counter) {
    String kind() {
      return counter.kind().name().toLowerCase(Locale.ROOT);
    }
  }

  /** Fails with {@link MisconfiguredException} if a counter with data would change its meaning. */
  public static Future<?> declare(Pool pool, TypeRegistry types) {
    var declared = new ArrayList<Declared>();
    types.all().forEach(type -> type.counters().forEach(c -> declared.add(new Declared(type, c))));
    var columns = new ArrayColumns<>(declared);
    Object[] parameters = {
      columns.ints(each -> each.counter().id()),
      columns.text(each -> each.type().name()),
      columns.text(each -> each.counter().name()),
      columns.text(Declared::kind),
      columns.text(each -> each.counter().group()),
      columns.ints(each -> each.type().id())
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

  /** Returns the recorded number of partitions. If there is none, it records the proposed one. */
  public static Future<Integer> partitions(Pool pool, int proposed) {
    return pool.withTransaction(
            transaction ->
                LOCK.run(transaction).compose(locked -> PARTITIONS.one(transaction, proposed)))
        .map(row -> row.getInteger(0));
  }
}
