package io.tallygate.counters.store;

import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;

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
  public static Future<?> awaitWriters(SqlClient transaction) {
    return EXCLUSIVE.run(transaction);
  }
}
