package io.tallygate.upkeep;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.cache.Mark;
import io.tallygate.cache.Survey;
import io.tallygate.counting.Custody;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.support.Deadline;
import io.tallygate.support.Routine;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * Counts the acknowledged changes that PostgreSQL lacks, across all gateways.
 *
 * <p>The streams hold nearly all of them. After a fault in Redis some are only in the gateways that
 * acknowledged them, so each gateway says in a heartbeat what it keeps.
 *
 * <p>Confined to one context.
 */
public final class Backlog {
  private static final Statement BEAT = Statement.load("upkeep/beat");
  private static final Statement LEAVE = Statement.load("upkeep/leave");
  private static final Statement ORPHANS = Statement.load("upkeep/count_orphans");
  private static final Duration BEAT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration WAIT_FOR_BEATS = Duration.ofMillis(1500);
  private static final Duration ASK_AGAIN = Duration.ofMillis(100);
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(3);

  private final UUID gateway = UUID.randomUUID();
  private final Vertx vertx;
  private final Database database;
  private final Survey survey;
  private final Custody custody;
  private final Routine heartbeat;

  public Backlog(Context context, Database database, Survey survey, Custody custody) {
    this.vertx = context.owner();
    this.database = database;
    this.survey = survey;
    this.custody = custody;
    this.heartbeat = new Routine(context, () -> beat().otherwiseEmpty().map(BEAT_INTERVAL));
  }

  /** Others must know of this gateway before it acknowledges anything. */
  public Future<?> start() {
    return beat().otherwiseEmpty().andThen(first -> heartbeat.wake());
  }

  public Future<?> stop() {
    return heartbeat
        .stop()
        .compose(stopped -> Deadline.within(ANSWER_LIMIT, database.run(c -> LEAVE.run(c, gateway))))
        .otherwiseEmpty();
  }

  /** Zero only if every write that was acknowledged before the call is stored. It never fails. */
  public Future<Long> count() {
    var asked = Stopwatch.createStarted();
    return survey
        .marks()
        .compose(
            marks -> {
              long streamed = marks.stream().mapToLong(Mark::backlog).sum();
              Future<Long> orphans = beat().compose(beaten -> orphans(marks, asked));
              return Deadline.within(ANSWER_LIMIT, orphans)
                  .map(count -> streamed + count)
                  .otherwise(failure -> estimate(marks, streamed));
            });
  }

  private Future<Long> orphans(List<Mark> marks, Stopwatch asked) {
    if (marks.isEmpty()) {
      return succeededFuture(0L);
    }
    Long[] epochs = new Columns<>(marks).longs(Mark::epoch);
    return database
        .run(client -> ORPHANS.one(client, epochs, asked.elapsed().toMillis()))
        .compose(
            row ->
                row.getLong(1) == 0 || asked.elapsed().compareTo(WAIT_FOR_BEATS) > 0
                    ? succeededFuture(row.getLong(0))
                    : Deadline.after(vertx, ASK_AGAIN).compose(waited -> orphans(marks, asked)));
  }

  /** Without PostgreSQL the other gateways cannot be heard, so only Redis can vouch for a zero. */
  private long estimate(List<Mark> marks, long streamed) {
    long unknown = marks.stream().allMatch(Mark::trusted) ? 0 : 1;
    return Math.max(Math.max(streamed, custody.changes()), unknown);
  }

  /** The age is taken once there is a connection, because PostgreSQL subtracts it from its time. */
  private Future<?> beat() {
    return Deadline.within(
        ANSWER_LIMIT,
        database.pipeline(
            client ->
                BEAT.run(client, gateway, custody.longestKept().toMillis(), custody.changes())));
  }
}
