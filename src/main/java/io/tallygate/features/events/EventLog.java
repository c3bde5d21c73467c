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
 * Records stored changes as events, and reads them in an order that never skips one.
 *
 * <p>Writers commit concurrently, so an event gets its position only after its commit, from the
 * next poll or purge. Positions follow the database's clock. After a restore or a failover, new
 * positions are therefore higher than any cursor into the history that was lost.
 */
public final class EventLog {
  /** Gives positions to the events that nobody has polled for, so that they can be purged later. */
  static final SqlStatement PUBLISH = SqlStatement.load("features/events/publish");

  /** Deletes events that are past their retention. */
  static final SqlStatement PURGE = SqlStatement.load("features/events/purge");

  private static final SqlStatement RECORD = SqlStatement.load("features/events/record");
  private static final SqlStatement READ = SqlStatement.load("features/events/read");

  /** An event as callers see it. {@code event} is its position, which also serves as a cursor. */
  record Event(
      String event,
      String type,
      String id,
      String counter,
      @Nullable String user,
      long delta,
      Instant at) {}

  /**
   * A page of events, with the bounds of the whole feed.
   *
   * @param purged the events up to this position have been deleted
   * @param ceiling every future event gets a position above this
   */
  record EventPage(List<Event> events, long purged, long published, long ceiling) {}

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

  /** Reads the events after a position, or from the oldest one if the position is null. */
  static Future<EventPage> read(SqlClient client, @Nullable Long after, int limit) {
    return PUBLISH
        .run(client, 2 * limit)
        .compose(published -> READ.list(client, row -> row, after, limit))
        .map(EventLog::page);
  }

  private static EventPage page(List<Row> rows) {
    List<Event> events =
        rows.stream().filter(row -> row.getLong("position") != null).map(EventLog::event).toList();
    Row bounds = rows.get(0);
    return new EventPage(
        events, bounds.getLong("purged"), bounds.getLong("published"), bounds.getLong("ceiling"));
  }

  private static Event event(Row row) {
    return new Event(
        row.getLong("position").toString(),
        row.getString("type"),
        row.getString("target"),
        row.getString("name"),
        row.getString("user_id"),
        row.getLong("delta"),
        Micros.toInstant(row.getLong("at")));
  }
}
