package io.tallygate.counters.store;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;

/**
 * Records in PostgreSQL which epoch of each Redis partition is the valid one.
 *
 * <p>Claiming a new epoch waits for every write that has read the old one. So whatever the new
 * epoch loads afterwards either includes a write, or gets an invalidation for it.
 */
public final class EpochStore {
  private static final SqlStatement LOCK_SHARED =
      SqlStatement.load("counters/store/lock_epochs_shared");
  private static final SqlStatement LOCK_EXCLUSIVE =
      SqlStatement.load("counters/store/lock_epochs_exclusive");
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_epoch");
  private static final SqlStatement ABANDON_OVERDUE =
      SqlStatement.load("counters/store/abandon_overdue_epochs");

  private static final SqlStatement ABANDON = SqlStatement.load("counters/store/abandon_epochs");

  /** Beyond this many invalidations in all, it is cheaper to start with an empty cache. */
  private static final int MAX_INVALIDATIONS = 50_000;

  private final Database database;

  public EpochStore(Database database) {
    this.database = database;
  }

  /** {@code latest} is the partition's current epoch. The next claim must be above it. */
  public record Claim(boolean granted, long latest) {
    static Claim of(Row row) {
      return new Claim(row.getBoolean(0), row.getLong(1));
    }
  }

  /** Waits for the holders of the shared lock, and blocks new ones. It times out quickly. */
  public static Future<?> lockExclusive(SqlClient transaction) {
    return LOCK_EXCLUSIVE.run(transaction);
  }

  /** Keeps epochs and shard layouts from changing until the transaction ends. */
  public static Future<?> lockShared(SqlClient transaction) {
    return LOCK_SHARED.run(transaction);
  }

  /**
   * Makes this the live epoch, unless a later one is known. A repeat is granted again. It fails if
   * the partition has been replaced, or is about to be.
   */
  public Future<Claim> claim(Partition partition, long epoch) {
    Object[] parameters = {partition.index(), epoch, partition.count()};
    return database
        .transaction(
            tx -> lockExclusive(tx).compose(locked -> CLAIM.list(tx, Claim::of, parameters)))
        .compose(
            claims ->
                claims.isEmpty()
                    ? failedFuture(new UnavailableException("the number of partitions is changing"))
                    : succeededFuture(claims.get(0)));
  }

  /** Ends the epochs of a range of partitions. Each gets a new one when it is next drained. */
  public Future<?> abandon(int first, int last) {
    return database.run(ABANDON, first, last);
  }

  /** Ends the epochs whose caches have too many invalidations waiting, so no more are added. */
  public Future<?> abandonOverdue() {
    return database.run(ABANDON_OVERDUE, MAX_INVALIDATIONS);
  }
}
