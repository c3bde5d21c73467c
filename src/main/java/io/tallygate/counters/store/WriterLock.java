package io.tallygate.counters.store;

import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The lock that every transaction which changes counts shares. It takes the lock before it reads
 * the erasures, the targets' states or the rollups. So either it sees a change to those, or whoever
 * made that change can wait for its commit and then find its rows.
 */
public final class WriterLock {
  private static final SqlStatement SHARED =
      SqlStatement.load("counters/store/lock_erasures_shared");
  private static final SqlStatement EXCLUSIVE =
      SqlStatement.load("counters/store/lock_erasures_exclusive");

  private static final SqlStatement READ_WRITERS = SqlStatement.load("counters/store/read_writers");
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  private WriterLock() {}

  /** This must come before the transaction locks any row. */
  public static Future<?> share(SqlClient transaction) {
    return share(transaction, false);
  }

  /** An import also keeps tombstones from being purged. */
  static Future<?> share(SqlClient transaction, boolean importing) {
    return SHARED.run(transaction, importing);
  }

  /** Waits for the transactions that are writing now, and holds up new ones until this one ends. */
  public static Future<?> exclude(SqlClient transaction) {
    return EXCLUSIVE.run(transaction);
  }

  /**
   * Waits for the transactions that are writing now, and holds up nobody. Returns false on a
   * timeout.
   */
  public static Future<Boolean> awaitWriters(Vertx vertx, Database database) {
    Supplier<Future<Set<String>>> writers =
        () -> database.one(READ_WRITERS).map(row -> Set.copyOf(List.of(row.getArrayOfStrings(0))));
    return writers
        .get()
        .compose(
            first ->
                Polling.until(
                    vertx,
                    MAX_WAIT,
                    () -> writers.get().map(now -> Collections.disjoint(first, now))));
  }
}
