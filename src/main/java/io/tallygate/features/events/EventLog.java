package io.tallygate.features.events;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Micros;
import io.tallygate.model.TargetType;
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
  private static final SqlStatement END = SqlStatement.load("features/events/read_end");
  private static final SqlStatement READ = SqlStatement.load("features/events/read");

  /** With a filter, a poll looks at this many events at most, so that it stays short. */
  private static final int MAX_SCANNED = 10_000;

  private static final int MAX_PUBLISH_ROUNDS = 20;

  /** An event as callers see it. {@code event} is its position, which also serves as a cursor. */
  record Event(
      String event,
      String type,
      String id,
      String counter,
      @Nullable String user,
      @Nullable String owner,
      long delta,
      Instant at,
      @JsonUnwrapped @Nullable OfComment comment) {}

  record OfComment(String comment, @Nullable String parent) {}

  /** The names of the types and counters to show. An empty list allows all. */
  record Filter(List<String> types, List<String> counters) {}

  /**
   * A page of events, with the bounds of the whole feed.
   *
   * @param scanned the last position that was looked at, if the page has room for more events
   * @param purged the events up to this position have been deleted
   * @param ceiling every future event gets a position above this
   */
  record EventPage(List<Event> events, long scanned, long purged, long ceiling) {}

  private EventLog() {}

  /** It is one of the {@link ChangeListeners}. */
  public static Future<?> record(SqlClient transaction, List<CountDelta> deltas) {
    var columns = new ArrayColumns<>(deltas);
    return RECORD.run(
        transaction,
        columns.ints(CountDelta::counter),
        columns.text(delta -> delta.target().id()),
        columns.text(CountDelta::user),
        columns.longs(CountDelta::delta),
        columns.longs(CountDelta::at),
        columns.longs(CountDelta::comment),
        columns.longs(CountDelta::parent));
  }

  /** Reads the events after a position, or from the oldest one if the position is null. */
  static Future<EventPage> read(
      SqlClient client, @Nullable Long after, int limit, Filter filter, TargetType userType) {
    int scanned = filter.types.isEmpty() && filter.counters.isEmpty() ? limit : MAX_SCANNED;
    return PUBLISH
        .run(client, Math.max(2 * limit, scanned))
        .compose(
            published ->
                READ.list(
                    client,
                    row -> row,
                    after,
                    limit,
                    scanned,
                    filter.types.toArray(String[]::new),
                    filter.counters.toArray(String[]::new),
                    userType.id()))
        .map(EventLog::page);
  }

  /** Returns the position after which only events that are yet to be stored will come. */
  static Future<Long> end(SqlClient client) {
    return publishAll(client, MAX_PUBLISH_ROUNDS)
        .compose(published -> END.one(client))
        .map(row -> row.getLong(0));
  }

  private static Future<Boolean> publishAll(SqlClient client, int rounds) {
    return PUBLISH
        .one(client, MAX_SCANNED)
        .compose(
            more ->
                more.getBoolean(0) && rounds > 1
                    ? publishAll(client, rounds - 1)
                    : succeededFuture(true));
  }

  private static EventPage page(List<Row> rows) {
    List<Event> events =
        rows.stream().filter(row -> row.getLong("position") != null).map(EventLog::event).toList();
    Row bounds = rows.get(0);
    return new EventPage(
        events, bounds.getLong("scanned"), bounds.getLong("purged"), bounds.getLong("ceiling"));
  }

  private static Event event(Row row) {
    return new Event(
        row.getLong("position").toString(),
        row.getString("type"),
        row.getString("target"),
        row.getString("name"),
        row.getString("user_id"),
        row.getString("owner"),
        row.getLong("delta"),
        Micros.toInstant(row.getLong("at")),
        row.getString("comment") == null
            ? null
            : new OfComment(row.getString("comment"), row.getString("parent")));
  }
}
