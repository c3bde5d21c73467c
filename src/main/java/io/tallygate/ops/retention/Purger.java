package io.tallygate.ops.retention;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.postgres.WorkerLocks;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes tombstones, idempotency keys and serial numbers once no copy of their changes can still
 * arrive. The purge floor is the time before which that holds. Every gateway runs this, and they
 * skip each other's rows.
 *
 * <p>A busy stream is never empty, so the floor cannot wait for that. Instead it follows the
 * previous sample of the watermarks, once all that was in the streams then has been stored.
 */
public final class Purger {
  private static final SqlStatement RAISE_FLOOR = SqlStatement.load("ops/retention/raise_floor");
  private static final SqlStatement PURGE = SqlStatement.load("ops/retention/purge");
  private static final SqlStatement PURGE_BOOKKEEPING =
      SqlStatement.load("ops/retention/purge_bookkeeping");
  private static final Duration IDLE_DELAY = Duration.ofMinutes(1);
  private static final Duration BUSY_DELAY = Duration.ofMillis(100);
  private static final int ROWS_PER_STEP = 2000;

  private final Database database;
  private final CacheInspector inspector;
  private final List<SqlStatement> purges;
  private final OutageLog outage = new OutageLog("The purge");
  private @Nullable Sample previous;

  private record Sample(List<Watermarks> watermarks, Stopwatch age) {}

  /** Each of the other statements deletes up to $1 rows, and returns whether there may be more. */
  public Purger(Database database, CacheInspector inspector, List<SqlStatement> others) {
    this.purges = Stream.concat(Stream.of(PURGE, PURGE_BOOKKEEPING), others.stream()).toList();
    this.database = database;
    this.inspector = inspector;
  }

  public Future<Duration> step() {
    var age = Stopwatch.createStarted();
    return inspector
        .watermarks()
        .compose(watermarks -> raiseFloor(new Sample(watermarks, age)))
        .compose(raised -> purgeAll())
        .map(more -> more ? BUSY_DELAY : IDLE_DELAY)
        .onSuccess(delay -> outage.ended())
        .onFailure(this::report)
        .otherwise(IDLE_DELAY);
  }

  /** Each purge runs even if the one before it failed. Returns whether there may be more. */
  private Future<Boolean> purgeAll() {
    var results = new ArrayList<Future<Boolean>>();
    Future<Boolean> last = succeededFuture(false);
    for (SqlStatement purge : purges) {
      last = last.transform(ended -> run(purge));
      results.add(last);
    }
    return Future.join(results).map(all -> all.list().contains(true));
  }

  /** A purge that gave way to a write still has its rows to delete. */
  private Future<Boolean> run(SqlStatement purge) {
    return database
        .transaction(
            sql -> WorkerLocks.limitWaits(sql).compose(limited -> purge.one(sql, ROWS_PER_STEP)))
        .map(row -> row.getBoolean(0))
        .recover(
            cause -> WorkerLocks.isTimeout(cause) ? succeededFuture(true) : failedFuture(cause));
  }

  /** Logs SQL errors only. {@link Database} already logs an outage of PostgreSQL. */
  private void report(Throwable failure) {
    if (failure instanceof PgException) {
      outage.began(failure);
    }
  }

  private Future<?> raiseFloor(Sample now) {
    Sample stored = isStored(now, now) ? now : previous;
    previous = now;
    return stored != null && isStored(stored, now)
        ? database.run(RAISE_FLOOR, stored.age().elapsed().toMillis())
        : succeededFuture();
  }

  private static boolean isStored(Sample earlier, Sample now) {
    return Watermarks.haveStoredAllOf(now.watermarks(), earlier.watermarks());
  }
}
