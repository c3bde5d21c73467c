package io.tallygate.store;

import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;

/**
 * Records which life of each Redis partition may be trusted.
 *
 * <p>A claim waits for every write that has looked at the old epoch. So whatever the new epoch
 * loads afterwards either includes a write, or gets a marker for it.
 */
public final class Epochs {
  private static final Statement HOLD = Statement.load("store/hold_epochs");
  private static final Statement LOCK = Statement.load("store/lock_epochs");
  private static final Statement CLAIM = Statement.load("store/claim_epoch");
  private static final Statement ABANDON = Statement.load("store/abandon_epochs");

  private static final Statement ABANDON_SOME = Statement.load("store/abandon_epoch");

  /** Past this many markers in all, starting with an empty cache is cheaper than repairing it. */
  private static final int MAX_MARKERS = 50_000;

  private final Database database;

  public Epochs(Database database) {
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
  public static Future<?> lock(SqlClient transaction) {
    return LOCK.run(transaction);
  }

  /** Keeps epochs and layouts as they are until the transaction ends. */
  public static Future<?> hold(SqlClient transaction) {
    return HOLD.run(transaction);
  }

  /** Makes this the live epoch, unless a later one is known. A repeat is granted again. */
  public Future<Claim> claim(int partition, long epoch) {
    return database
        .transaction(
            transaction ->
                lock(transaction).compose(locked -> CLAIM.one(transaction, partition, epoch)))
        .map(row -> new Claim(row.getBoolean(0), row.getLong(1)));
  }

  /**
   * Gives up on the caches of a range of partitions. Each gets a new epoch when it is next drained.
   */
  public Future<?> abandon(int first, int last) {
    return database.run(client -> ABANDON_SOME.run(client, first, last));
  }

  /** Gives up on the caches that have fallen too far behind, which also ends their markers. */
  public Future<?> abandonOverdue() {
    return database.run(client -> ABANDON.run(client, MAX_MARKERS));
  }
}
