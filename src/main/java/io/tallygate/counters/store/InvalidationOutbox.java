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
 * Repair markers: notes from PostgreSQL to the cache that a target changed behind its back.
 *
 * <p>A marker commits with the change that it is about, and is deleted only after the cache has
 * acted on it. So a gateway that is cut off from Redis cannot leave the others stale.
 */
public final class InvalidationOutbox {

  private static final SqlStatement MARK = SqlStatement.load("counters/store/add_invalidations");
  private static final SqlStatement READ = SqlStatement.load("counters/store/read_invalidations");
  private static final SqlStatement FIND = SqlStatement.load("counters/store/find_invalidated");
  private static final SqlStatement DELETE =
      SqlStatement.load("counters/store/delete_invalidations");
  private static final int PER_READ = 2000;

  private final Database database;

  public InvalidationOutbox(Database database) {
    this.database = database;
  }

  /** One marker. Unless {@code members}, only a count that PostgreSQL decides has changed. */
  public record Invalidation(long id, Target target, boolean members) {}

  /**
   * What is asked of one partition's cache.
   *
   * @param epochIsLive whether the cache's epoch is the live one; if not, there are no markers
   */
  public record Pending(boolean epochIsLive, List<Invalidation> invalidations) {
    public boolean mayBeMore() {
      return invalidations.size() == PER_READ;
    }
  }

  /**
   * Marks the targets, unless the live epoch is the given one. This must come last in its
   * transaction, because a new epoch waits for it. Returns the purge floor.
   */
  public static Future<Long> add(SqlClient transaction, Collection<Target> targets, long epoch) {
    return add(transaction, targets, epoch, true);
  }

  /** The same for targets whose members are as they were, so that the cache keeps those. */
  public static Future<?> addForCounts(SqlClient transaction, Collection<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture()
        : add(transaction, targets, ChangeSource.DIRECT.epoch(), false);
  }

  private static Future<Long> add(
      SqlClient transaction, Collection<Target> targets, long epoch, boolean members) {
    var columns = new ArrayColumns<>(new HashSet<>(targets));
    Future<?> held = EpochStore.lockShared(transaction);
    Future<Row> marked =
        MARK.one(
            transaction,
            columns.ints(Target::type),
            columns.text(Target::id),
            columns.longs(Target::shard),
            columns.ints(target -> target.withShard(Target.UNSPLIT).partitionHash()),
            epoch,
            members);
    return held.compose(ignored -> marked).map(row -> row.getLong(0));
  }

  public Future<Pending> pending(int partition, long epoch) {
    return database
        .run(client -> READ.run(client, partition, epoch, PER_READ))
        .map(InvalidationOutbox::pending);
  }

  private static Pending pending(RowSet<Row> rows) {
    var invalidations = new ArrayList<Invalidation>();
    for (Row row : rows) {
      if (row.getLong(0) != null) {
        invalidations.add(
            new Invalidation(
                row.getLong(0),
                new Target(row.getInteger(1), row.getString(2), row.getLong(4)),
                row.getBoolean(3)));
      }
    }
    return new Pending(rows.size() > 0, invalidations);
  }

  /** Returns the ids of those targets that have a marker in the partition. */
  public Future<List<String>> pendingAmong(int partition, List<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture(List.of())
        : database.run(
            client ->
                FIND.list(
                    client,
                    row -> row.getString(0),
                    partition,
                    new ArrayColumns<>(targets).text(Target::id)));
  }

  /** Deletes exactly these: one with a lower id may have committed since they were read. */
  public Future<?> delete(int partition, List<Invalidation> invalidations) {
    if (invalidations.isEmpty()) {
      return succeededFuture();
    }
    Meters.MARKER_REPAIRS.increment(invalidations.size());
    return database.run(
        client ->
            DELETE.run(
                client, partition, new ArrayColumns<>(invalidations).longs(Invalidation::id)));
  }
}
