package io.tallygate.platform.postgres;

import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.SqlClient;

/**
 * Stands in for {@code SKIP LOCKED}, which Citus cannot send to several workers. On plain
 * PostgreSQL this does nothing.
 */
public final class WorkerLocks {
  private static final SqlStatement LIMIT_WAITS =
      SqlStatement.load("platform/postgres/limit_lock_waits");

  private static final String LOCK_NOT_AVAILABLE = "55P03";

  private WorkerLocks() {}

  /** Makes background work fail, instead of a caller's write, if the two wait for each other. */
  public static Future<?> limitWaits(SqlClient transaction) {
    return LIMIT_WAITS.runOnCitus(transaction);
  }

  public static boolean isTimeout(Throwable failure) {
    return failure instanceof PgException error && LOCK_NOT_AVAILABLE.equals(error.getSqlState());
  }
}
