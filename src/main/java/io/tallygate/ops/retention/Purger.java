package io.tallygate.ops.retention;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes tombstones, keys and serials once no copy of their changes can still be on its way, so
 * that PostgreSQL does not grow with time alone. Every gateway runs it; they skip each other's
 * rows.
 *
 * <p>A busy stream is never empty. So the floor follows a barrier: it moves up to the previous
 * look, if everything that the streams held then has been stored since.
 */
public final class Purger {
  private static final SqlStatement RAISE_FLOOR = SqlStatement.load("ops/retention/raise_floor");
  private static final SqlStatement PURGE = SqlStatement.load("ops/retention/purge");
  private static final Duration INTERVAL = Duration.ofMinutes(10);
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int ROWS_PER_STEP = 2000;

  private final Database database;
  private final CacheScanner scanner;
  private final List<SqlStatement> purges;
  private final OutageLog outage = new OutageLog("The purge");
  private @Nullable Look previous;

  private record Look(List<Watermarks> marks, Stopwatch age) {}

  /** Each of the others deletes up to $1 rows of its own, and says whether there may be more. */
  public Purger(Database database, CacheScanner scanner, List<SqlStatement> others) {
    this.purges = Stream.concat(Stream.of(PURGE), others.stream()).toList();
    this.database = database;
    this.scanner = scanner;
  }

  /** Does a little, and says how long to rest. */
  public Future<Duration> step() {
    var age = Stopwatch.createStarted();
    return scanner
        .watermarks()
        .compose(watermarks -> raiseFloor(new Look(watermarks, age)))
        .compose(raised -> database.pipeline(this::purge))
        .map(more -> more ? PAUSE : INTERVAL)
        .onSuccess(rest -> outage.ended())
        .onFailure(this::report)
        .otherwise(INTERVAL);
  }

  private Future<Boolean> purge(SqlClient client) {
    List<Future<Row>> rows =
        purges.stream().map(purge -> purge.one(client, ROWS_PER_STEP)).toList();
    return Future.join(rows).map(all -> rows.stream().anyMatch(row -> row.result().getBoolean(0)));
  }

  /** An outage of PostgreSQL is reported by its own watch. */
  private void report(Throwable failure) {
    if (failure instanceof PgException) {
      outage.began(failure);
    }
  }

  private Future<?> raiseFloor(Look now) {
    Look barrier = isStored(now, now) ? now : previous;
    previous = now;
    return barrier != null && isStored(barrier, now)
        ? database.run(client -> RAISE_FLOOR.run(client, barrier.age().elapsed().toMillis()))
        : succeededFuture();
  }

  private static boolean isStored(Look earlier, Look now) {
    return Watermarks.haveStoredAllOf(now.marks(), earlier.marks());
  }
}
