package io.tallygate.events;

import io.tallygate.model.Micros;
import io.tallygate.model.Movement;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.tallygate.store.Journal;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records stored changes, and reads them in an order that skips none.
 *
 * <p>Writers commit side by side and wait for nobody. An event gets its position only afterwards,
 * from whoever polls or purges next. Positions follow the database's clock, so those that are given
 * out after a restore or a failover are above every cursor from the history that was lost.
 */
public final class EventLog {
  /** Publishes events that nobody has polled for, so that they can be purged in their turn. */
  public static final Statement PUBLISH = Statement.load("events/publish");

  /** Deletes events that are past their retention. */
  public static final Statement PURGE = Statement.load("events/purge");

  private static final Statement RECORD = Statement.load("events/record");
  private static final Statement READ = Statement.load("events/read");

  record Event(
      long position,
      String type,
      String id,
      String counter,
      @Nullable String user,
      long delta,
      Instant at) {}

  /**
   * Some events, and the bounds of the whole feed.
   *
   * @param purged the events up to this position are gone
   * @param ceiling every event that is yet to be published gets a position above this
   */
  record Stretch(List<Event> events, long purged, long published, long ceiling) {}

  private EventLog() {}

  /** A {@link Journal.Writer}. */
  public static Future<?> record(SqlClient transaction, List<Movement> movements) {
    var columns = new Columns<>(movements);
    return RECORD.run(
        transaction,
        columns.ints(Movement::counter),
        columns.text(movement -> movement.target().id()),
        columns.text(Movement::user),
        columns.longs(Movement::delta),
        columns.longs(Movement::at));
  }

  /** With no position, it starts at the oldest event that is kept. */
  static Future<Stretch> read(SqlClient client, @Nullable Long after, int limit) {
    return PUBLISH
        .run(client, 2 * limit)
        .compose(published -> READ.list(client, row -> row, after, limit))
        .map(EventLog::stretch);
  }

  private static Stretch stretch(List<Row> rows) {
    List<Event> events =
        rows.stream().filter(row -> row.getLong("position") != null).map(EventLog::event).toList();
    Row bounds = rows.get(0);
    return new Stretch(
        events, bounds.getLong("purged"), bounds.getLong("published"), bounds.getLong("ceiling"));
  }

  private static Event event(Row row) {
    return new Event(
        row.getLong("position"),
        row.getString("type"),
        row.getString("target"),
        row.getString("name"),
        row.getString("user_id"),
        row.getLong("delta"),
        Micros.toInstant(row.getLong("at")));
  }
}
