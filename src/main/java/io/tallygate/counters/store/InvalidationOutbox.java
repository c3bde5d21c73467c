package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Target;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;

/**
 * The outbox that tells the cache which targets changed in PostgreSQL without passing through it.
 * Its table is {@code repair_markers}.
 *
 * <p>An invalidation commits with its change, and is deleted only after the cache has applied it.
 * So a gateway that is cut off from Redis cannot leave the other gateways with a stale cache.
 */
public final class InvalidationOutbox {

  private static final SqlStatement ADD = SqlStatement.load("counters/store/add_invalidations");
  private static final SqlStatement READ = SqlStatement.load("counters/store/read_invalidations");
  private static final SqlStatement FIND = SqlStatement.load("counters/store/find_invalidated");
  private static final SqlStatement DELETE =
      SqlStatement.load("counters/store/delete_invalidations");
  private static final int PAGE_SIZE = 2000;

  private final Database database;

  public InvalidationOutbox(Database database) {
    this.database = database;
  }

  /** If {@code members} is false, only a count that PostgreSQL decides has changed. */
  public record Invalidation(long id, Target target, boolean members) {}

  /** A partition's oldest invalidations. There are none if its cache's epoch is not live. */
  public record Pending(boolean epochIsLive, List<Invalidation> invalidations) {
    public boolean mayBeMore() {
      return invalidations.size() == PAGE_SIZE;
    }
  }

  /** This must come last in its transaction, because a new epoch has to wait for its lock. */
  public static Future<?> add(SqlClient transaction, Collection<Target> targets) {
    return add(transaction, targets, ChangeSource.DIRECT.epoch(), true);
  }

  /** Invalidates only the counts of the targets, so that the cache keeps their members. */
  public static Future<?> addForCounts(SqlClient transaction, Collection<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture()
        : add(transaction, targets, ChangeSource.DIRECT.epoch(), false);
  }

  /** Skips the targets whose changes came through the live epoch, and returns the purge floor. */
  static Future<Long> add(
      SqlClient transaction, Collection<Target> targets, long epoch, boolean members) {
    var columns = new ArrayColumns<>(new HashSet<>(targets));
    Future<?> locked = EpochStore.lockShared(transaction);
    Future<Row> added =
        ADD.one(
            transaction,
            columns.ints(Target::type),
            columns.text(Target::id),
            columns.longs(Target::shard),
            columns.ints(target -> target.withShard(Target.UNSPLIT).partitionHash()),
            epoch,
            members);
    return locked.compose(ignored -> added).map(row -> row.getLong(0));
  }

  public Future<Pending> pending(int partition, long epoch) {
    return database.run(READ, partition, epoch, PAGE_SIZE).map(InvalidationOutbox::pending);
  }

  private static Pending pending(RowSet<Row> rows) {
    var invalidations = new ArrayList<Invalidation>();
    for (Row row : rows) {
      if (row.getLong(0) != null) {
        var target = new Target(row.getInteger(1), row.getString(2), row.getLong(4));
        invalidations.add(new Invalidation(row.getLong(0), target, row.getBoolean(3)));
      }
    }
    return new Pending(rows.size() > 0, invalidations);
  }

  /** Returns the ids of those targets that have an invalidation waiting in the partition. */
  public Future<List<String>> pendingAmong(int partition, List<Target> targets) {
    String[] ids = new ArrayColumns<>(targets).text(Target::id);
    return targets.isEmpty()
        ? succeededFuture(List.of())
        : database.list(FIND, row -> row.getString(0), partition, ids);
  }

  /** Deletes by id and not by range, because a lower id may have committed since the read. */
  public Future<?> delete(int partition, List<Invalidation> invalidations) {
    if (invalidations.isEmpty()) {
      return succeededFuture();
    }
    Meters.INVALIDATION_REPAIRS.increment(invalidations.size());
    Long[] ids = new ArrayColumns<>(invalidations).longs(Invalidation::id);
    return database.run(DELETE, partition, ids);
  }
}
