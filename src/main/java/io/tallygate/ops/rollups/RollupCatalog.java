package io.tallygate.ops.rollups;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Rollup;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;

/**
 * Tells PostgreSQL which rollups this gateway declares, so that every gateway and every import
 * queues their changes, whatever its own settings say. A new definition starts the job that fills
 * it in.
 */
public final class RollupCatalog {
  private static final SqlStatement LOCK = SqlStatement.load("ops/rollups/lock_definitions");
  private static final SqlStatement DECLARE = SqlStatement.load("ops/rollups/declare");
  private static final SqlStatement RETIRE = SqlStatement.load("ops/rollups/retire");
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

  private final Database database;
  private final List<Counter> rollups;
  private final Stopwatch running = Stopwatch.createStarted();

  public RollupCatalog(Database database, TypeRegistry types) {
    this.database = database;
    this.rollups = types.counters().filter(each -> each.kind() == CounterKind.ROLLUP).toList();
  }

  /** Declares them once more, and returns the delay before the next time. */
  public Future<Duration> step() {
    return database.transaction(this::declareAll).map(INTERVAL).otherwise(RETRY_DELAY);
  }

  private Future<?> declareAll(SqlClient transaction) {
    return LOCK.run(transaction)
        .compose(locked -> Futures.forEach(rollups, rollup -> declare(transaction, rollup)))
        .compose(
            isNew ->
                isNew.contains(true) ? FillRollupsJob.NEW.insert(transaction) : succeededFuture())
        .compose(started -> RETIRE.run(transaction));
  }

  private Future<Boolean> declare(SqlClient transaction, Counter counter) {
    Rollup rollup = counter.options().rollup();
    return DECLARE
        .one(
            transaction,
            counter.id(),
            counter.typeId(),
            rollup.given().toArray(Integer[]::new),
            rollup.received().toArray(Integer[]::new),
            running.elapsed().toMillis())
        .map(row -> row.getBoolean(0));
  }
}
