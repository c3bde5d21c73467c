package io.tallygate.features.events;

import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Micros;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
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
  static final SqlStatement PUBLISH = SqlStatement.load("features/events/publish");

  /** Deletes events that are past their retention. */
  static final SqlStatement PURGE = SqlStatement.load("features/events/purge");

  private static final SqlStatement RECORD = SqlStatement.load("features/events/record");
  private static final SqlStatement READ = SqlStatement.load("features/events/read");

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

  /** A {@link ChangeListeners.Listener}. */
  public static Future<?> record(SqlClient transaction, List<CountDelta> deltas) {
    var columns = new ArrayColumns<>(deltas);
    return RECORD.run(
        transaction,
        columns.ints(CountDelta::counter),
        columns.text(delta -> delta.target().id()),
        columns.text(CountDelta::user),
        columns.longs(CountDelta::delta),
        columns.longs(CountDelta::at));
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
