package io.tallygate.features.rankings;

import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Micros;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Records each target's net gain per hour. A change counts in the hour in which it was made.
 *
 * <p>An hour is too coarse for a short window, so the last 12 hours are also recorded in periods of
 * five minutes. A ranking subtracts those that lie in its first hour, but before its start.
 */
public final class GainRecorder {
  /** Deletes the hours that are older than the longest window. */
  static final SqlStatement PURGE = SqlStatement.load("features/rankings/purge");

  /** Deletes the periods that are older than 12 hours. */
  static final SqlStatement PURGE_RECENT = SqlStatement.load("features/rankings/purge_recent");

  private static final SqlStatement ADD_HOURS = SqlStatement.load("features/rankings/add_gains");
  private static final SqlStatement ADD_PERIODS =
      SqlStatement.load("features/rankings/add_recent_gains");

  private record Bucket(int counter, int number, String target) {}

  private GainRecorder() {}

  /** It is one of the {@link ChangeListeners}. */
  public static Future<?> add(SqlClient transaction, List<CountDelta> deltas) {
    return Future.all(
        add(ADD_HOURS, Duration.ofHours(1), transaction, deltas),
        add(ADD_PERIODS, Duration.ofMinutes(5), transaction, deltas));
  }

  private static Future<?> add(
      SqlStatement statement, Duration length, SqlClient transaction, List<CountDelta> deltas) {
    long micros = Micros.of(length);
    var gains = new LinkedHashMap<Bucket, Long>();
    for (CountDelta each : deltas) {
      var bucket = new Bucket(each.counter(), (int) (each.at() / micros), each.target().id());
      gains.merge(bucket, each.delta(), Long::sum);
    }
    var buckets = new ArrayColumns<>(gains.keySet());
    return statement.run(
        transaction,
        buckets.ints(Bucket::counter),
        buckets.ints(Bucket::number),
        buckets.text(Bucket::target),
        new ArrayColumns<>(gains.values()).longs(gain -> gain));
  }
}
