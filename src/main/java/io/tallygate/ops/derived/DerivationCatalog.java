package io.tallygate.ops.derived;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.CounterName;
import io.tallygate.model.Rollup;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tells PostgreSQL what this gateway derives from counts, so that every gateway and every import
 * queues the changes, whatever its own settings say. A new definition starts a backfill.
 */
public final class DerivationCatalog {
  private static final SqlStatement LOCK = SqlStatement.load("ops/derived/lock_definitions");
  private static final SqlStatement DECLARE = SqlStatement.load("ops/derived/declare");
  private static final SqlStatement RETIRE = SqlStatement.load("ops/derived/retire");
  private static final Duration INTERVAL = Duration.ofSeconds(10);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

  private final Database database;
  private final List<Derivation> derivations;
  private final Stopwatch running = Stopwatch.createStarted();

  /** A row of the table {@code derivations}. */
  private record Derivation(int counter, String kind, int type, Rollup sources) {
    StaleQueue queue() {
      return kind.equals("rollup") ? StaleQueue.ROLLUPS : StaleQueue.RANKINGS;
    }
  }

  public DerivationCatalog(Database database, TypeRegistry types) {
    this.database = database;
    this.derivations = types.counters().flatMap(each -> derivationsOf(each).stream()).toList();
  }

  private static List<Derivation> derivationsOf(Counter counter) {
    var all = new ArrayList<Derivation>();
    int id = counter.id();
    if (counter.kind() == CounterKind.ROLLUP) {
      all.add(new Derivation(id, "rollup", counter.typeId(), counter.options().rollup()));
    }
    if (counter.options().top()) {
      all.add(new Derivation(id, "top", counter.typeId(), new Rollup(List.of(), List.of(id))));
    }
    CounterName likes = counter.options().likes();
    if (likes != null) {
      all.add(
          new Derivation(id, "likes", likes.typeId(), new Rollup(List.of(), List.of(likes.id()))));
    }
    return all;
  }

  /** Declares them once more, and returns the delay before the next time. */
  public Future<Duration> step() {
    return database.transaction(this::declareAll).map(INTERVAL).otherwise(RETRY_DELAY);
  }

  private Future<?> declareAll(SqlClient transaction) {
    return LOCK.run(transaction)
        .compose(locked -> Futures.forEach(derivations, each -> declare(transaction, each)))
        .map(queues -> queues.stream().flatMap(Optional::stream).distinct().toList())
        .compose(
            queues -> Futures.forEach(queues, queue -> BackfillJob.of(queue).insert(transaction)))
        .compose(started -> RETIRE.run(transaction));
  }

  /** Returns the queue to backfill, if the definition is new. */
  private Future<Optional<StaleQueue>> declare(SqlClient transaction, Derivation derivation) {
    return DECLARE
        .one(
            transaction,
            derivation.counter(),
            derivation.type(),
            derivation.sources().given().toArray(Integer[]::new),
            derivation.sources().received().toArray(Integer[]::new),
            running.elapsed().toMillis(),
            derivation.kind())
        .map(row -> row.getBoolean(0) ? Optional.of(derivation.queue()) : Optional.empty());
  }
}
