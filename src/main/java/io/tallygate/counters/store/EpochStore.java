package io.tallygate.counters.store;

import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;

/**
 * Records which life of each Redis partition may be trusted.
 *
 * <p>A claim waits for every write that has looked at the old epoch. So whatever the new epoch
 * loads afterwards either includes a write, or gets a marker for it.
 */
public final class EpochStore {
  private static final SqlStatement HOLD = SqlStatement.load("counters/store/lock_epochs_shared");
  private static final SqlStatement LOCK =
      SqlStatement.load("counters/store/lock_epochs_exclusive");
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_epoch");
  private static final SqlStatement ABANDON_OVERDUE =
      SqlStatement.load("counters/store/abandon_overdue_epochs");

  private static final SqlStatement ABANDON = SqlStatement.load("counters/store/abandon_epochs");

  /** Past this many markers in all, starting with an empty cache is cheaper than repairing it. */
  private static final int MAX_MARKERS = 50_000;

  private final Database database;

  public EpochStore(Database database) {
    this.database = database;
  }

  /**
   * The answer to a claim.
   *
   * @param latest the partition's epoch now; the next claim must be above it
   */
  public record Claim(boolean granted, long latest) {}

  /**
   * Waits for the writes that have left their markers, and holds up the others. It gives up soon.
   */
  public static Future<?> lockExclusive(SqlClient transaction) {
    return LOCK.run(transaction);
  }

  /** Keeps epochs and layouts as they are until the transaction ends. */
  public static Future<?> lockShared(SqlClient transaction) {
    return HOLD.run(transaction);
  }

  /** Makes this the live epoch, unless a later one is known. A repeat is granted again. */
  public Future<Claim> claim(int partition, long epoch) {
    return database
        .transaction(
            transaction ->
                lockExclusive(transaction)
                    .compose(locked -> CLAIM.one(transaction, partition, epoch)))
        .map(row -> new Claim(row.getBoolean(0), row.getLong(1)));
  }

  /**
   * Gives up on the caches of a range of partitions. Each gets a new epoch when it is next drained.
   */
  public Future<?> abandon(int first, int last) {
    return database.run(client -> ABANDON.run(client, first, last));
  }

  /** Gives up on the caches that have fallen too far behind, which also ends their markers. */
  public Future<?> abandonOverdue() {
    return database.run(client -> ABANDON_OVERDUE.run(client, MAX_MARKERS));
  }
}
