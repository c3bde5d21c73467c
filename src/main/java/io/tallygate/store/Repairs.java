package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.metrics.Meters;
import io.tallygate.model.Target;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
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
public final class Repairs {

  private static final Statement MARK = Statement.load("store/mark_repairs");
  private static final Statement READ = Statement.load("store/read_repairs");
  private static final Statement FIND = Statement.load("store/find_marked");
  private static final Statement DELETE = Statement.load("store/delete_repairs");
  private static final int PER_READ = 2000;

  private final Database database;

  public Repairs(Database database) {
    this.database = database;
  }

  /** One marker. Unless {@code members}, only a count that PostgreSQL decides has changed. */
  public record Marker(long id, Target target, boolean members) {}

  /**
   * What is asked of one partition's cache.
   *
   * @param trusted whether the cache's epoch is the live one; if not, there are no markers
   */
  public record Due(boolean trusted, List<Marker> markers) {
    public boolean mayBeMore() {
      return markers.size() == PER_READ;
    }
  }

  /**
   * Marks the targets, unless the live epoch is the given one. This must come last in its
   * transaction, because a new epoch waits for it. Returns the purge floor.
   */
  public static Future<Long> mark(SqlClient transaction, Collection<Target> targets, long epoch) {
    return mark(transaction, targets, epoch, true);
  }

  /** The same for targets whose members are as they were, so that the cache keeps those. */
  public static Future<?> markCounts(SqlClient transaction, Collection<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture()
        : mark(transaction, targets, Source.DIRECT.epoch(), false);
  }

  private static Future<Long> mark(
      SqlClient transaction, Collection<Target> targets, long epoch, boolean members) {
    var columns = new Columns<>(new HashSet<>(targets));
    Future<?> held = Epochs.hold(transaction);
    Future<Row> marked =
        MARK.one(
            transaction,
            columns.ints(Target::type),
            columns.text(Target::id),
            columns.longs(Target::shard),
            columns.ints(target -> target.part(Target.WHOLE).placement()),
            epoch,
            members);
    return held.compose(ignored -> marked).map(row -> row.getLong(0));
  }

  public Future<Due> due(int partition, long epoch) {
    return database.run(client -> READ.run(client, partition, epoch, PER_READ)).map(Repairs::due);
  }

  private static Due due(RowSet<Row> rows) {
    var markers = new ArrayList<Marker>();
    for (Row row : rows) {
      if (row.getLong(0) != null) {
        markers.add(
            new Marker(
                row.getLong(0),
                new Target(row.getInteger(1), row.getString(2), row.getLong(4)),
                row.getBoolean(3)));
      }
    }
    return new Due(rows.size() > 0, markers);
  }

  /** Returns the ids of those targets that have a marker in the partition. */
  public Future<List<String>> markedAmong(int partition, List<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture(List.of())
        : database.run(
            client ->
                FIND.list(
                    client,
                    row -> row.getString(0),
                    partition,
                    new Columns<>(targets).text(Target::id)));
  }

  /** Deletes exactly these: one with a lower id may have committed since they were read. */
  public Future<?> delete(int partition, List<Marker> markers) {
    if (markers.isEmpty()) {
      return succeededFuture();
    }
    Meters.MARKER_REPAIRS.increment(markers.size());
    return database.run(
        client -> DELETE.run(client, partition, new Columns<>(markers).longs(Marker::id)));
  }
}
