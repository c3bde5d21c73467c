package io.tallygate.trending;

import io.tallygate.model.Micros;
import io.tallygate.model.Model;
import io.tallygate.model.Movement;
import io.tallygate.model.Options;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.tallygate.store.Journal;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;

/** Keeps each target's net gain for each hour. A change counts in the hour in which it was made. */
public final class Gains {
  /** Deletes the hours that no window reaches. */
  public static final Statement PURGE = Statement.load("trending/purge");

  private static final Statement ADD = Statement.load("trending/add_gains");
  private static final long HOUR = Micros.of(Duration.ofHours(1));

  private record Bucket(int counter, int hour, String target) {}

  private Gains() {}

  public static Journal journal(Model model) {
    return Journal.of(model, Options::trending, Gains::add);
  }

  private static Future<?> add(SqlClient transaction, List<Movement> movements) {
    var gains = new LinkedHashMap<Bucket, Long>();
    for (Movement each : movements) {
      gains.merge(
          new Bucket(each.counter(), (int) (each.at() / HOUR), each.target().id()),
          each.delta(),
          Long::sum);
    }
    var buckets = new Columns<>(gains.keySet());
    return ADD.run(
        transaction,
        buckets.ints(Bucket::counter),
        buckets.ints(Bucket::hour),
        buckets.text(Bucket::target),
        new Columns<>(gains.values()).longs(gain -> gain));
  }
}
