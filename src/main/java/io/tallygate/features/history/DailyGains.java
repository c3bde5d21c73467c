package io.tallygate.features.history;

import static java.util.stream.Collectors.toMap;

import io.tallygate.model.CountDelta;
import io.tallygate.model.Counter;
import io.tallygate.model.Micros;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Records and reads each target's net gain per day. A change counts on the day on which it was
 * made.
 */
public final class DailyGains {
  private static final SqlStatement ADD = SqlStatement.load("features/history/add_gains");
  private static final SqlStatement READ = SqlStatement.load("features/history/read_gains");
  private static final SqlStatement PURGE = SqlStatement.load("features/history/purge");

  private record Bucket(String target, int counter, int day) {}

  private DailyGains() {}

  /** A {@link ChangeListeners.Listener}. */
  public static Future<?> add(SqlClient transaction, List<CountDelta> deltas, ZoneId zone) {
    var gains = new LinkedHashMap<Bucket, Long>();
    for (CountDelta each : deltas) {
      int day = numberOf(LocalDate.ofInstant(Micros.toInstant(each.at()), zone));
      gains.merge(new Bucket(each.target().id(), each.counter(), day), each.delta(), Long::sum);
    }
    // The erasure of a comment that was never recorded is dated at the time 0.
    gains.keySet().removeIf(bucket -> bucket.day() <= 0);
    var buckets = new ArrayColumns<>(gains.keySet());
    return ADD.run(
        transaction,
        buckets.text(Bucket::target),
        buckets.ints(Bucket::counter),
        buckets.ints(Bucket::day),
        new ArrayColumns<>(gains.values()).longs(gain -> gain));
  }

  /** Returns the gains from the first day on. A day with none may be absent. */
  static Future<Map<LocalDate, Long>> read(
      SqlClient client, Counter counter, String target, LocalDate first) {
    return READ.run(client, target, counter.id(), numberOf(first))
        .map(
            rows ->
                rows.stream()
                    .collect(
                        toMap(
                            row -> LocalDate.ofEpochDay(row.getInteger(0)),
                            row -> row.getLong(1))));
  }

  /**
   * Deletes some of the days that are past their counters' retention. Returns whether there may be
   * more.
   */
  static Future<Boolean> purge(SqlClient client, List<Counter> counters, LocalDate today) {
    var columns = new ArrayColumns<>(counters);
    return PURGE
        .one(
            client,
            columns.ints(Counter::id),
            columns.ints(counter -> numberOf(today) - counter.options().historyDays()))
        .map(row -> row.getBoolean(0));
  }

  private static int numberOf(LocalDate day) {
    return (int) day.toEpochDay();
  }
}
