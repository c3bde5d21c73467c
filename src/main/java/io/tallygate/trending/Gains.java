package io.tallygate.trending;

import io.tallygate.model.Micros;
import io.tallygate.model.Movement;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Keeps each target's net gain for each hour. A change counts in the hour in which it was made.
 *
 * <p>A whole hour is too coarse for a short window, so the last half day is also kept in periods of
 * five minutes. A ranking uses those to leave out the start of its first hour.
 */
public final class Gains {

  /** Deletes the hours that no window reaches. */
  public static final Statement PURGE = Statement.load("trending/purge");

  /** Deletes the periods that no short window reaches. */
  public static final Statement PURGE_RECENT = Statement.load("trending/purge_recent");

  private static final Statement ADD_HOURS = Statement.load("trending/add_gains");
  private static final Statement ADD_PERIODS = Statement.load("trending/add_recent_gains");

  private record Bucket(int counter, int number, String target) {}

  private Gains() {}

  /** A {@link Journal.Writer}. */
  public static Future<?> add(SqlClient transaction, List<Movement> movements) {
    return Future.all(
        add(ADD_HOURS, Duration.ofHours(1), transaction, movements),
        add(ADD_PERIODS, Duration.ofMinutes(5), transaction, movements));
  }

  private static Future<?> add(
      Statement statement, Duration length, SqlClient transaction, List<Movement> movements) {
    long micros = Micros.of(length);
    var gains = new LinkedHashMap<Bucket, Long>();
    for (Movement each : movements) {
      gains.merge(
          new Bucket(each.counter(), (int) (each.at() / micros), each.target().id()),
          each.delta(),
          Long::sum);
    }
    var buckets = new Columns<>(gains.keySet());
    return statement.run(
        transaction,
        buckets.ints(Bucket::counter),
        buckets.ints(Bucket::number),
        buckets.text(Bucket::target),
        new Columns<>(gains.values()).longs(gain -> gain));
  }
}
