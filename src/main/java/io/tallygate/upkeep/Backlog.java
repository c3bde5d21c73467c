package io.tallygate.upkeep;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.cache.Mark;
import io.tallygate.cache.Survey;
import io.tallygate.counting.Custody;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.store.Journal;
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
 * acknowledged them, so each gateway says in a heartbeat what it keeps. Most changes are in both
 * places, so the count is the larger of the two figures, and not their sum.
 *
 * <p>Confined to one context.
 */
public final class Backlog {
  private static final Statement BEAT = Statement.load("upkeep/beat");
  private static final Statement LEAVE = Statement.load("upkeep/leave");
  private static final Statement ORPHANS = Statement.load("upkeep/count_orphans");
  private static final Statement SILENT = Statement.load("upkeep/count_silent");
  private static final Duration BEAT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration WAIT_FOR_BEATS = Duration.ofMillis(1500);
  private static final Duration ASK_AGAIN = Duration.ofMillis(100);
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(3);

  private final UUID gateway = UUID.randomUUID();
  private final Vertx vertx;
  private final Database database;
  private final Survey survey;
  private final Custody custody;
  private final Journal journal;
  private final Routine heartbeat;

  public Backlog(
      Context context, Database database, Survey survey, Custody custody, Journal journal) {
    this.vertx = context.owner();
    this.database = database;
    this.survey = survey;
    this.custody = custody;
    this.journal = journal;
    this.heartbeat = new Routine(context, () -> beat().otherwiseEmpty().map(BEAT_INTERVAL));
  }

  /** Others must know of this gateway before it acknowledges anything. */
  public Future<?> start() {
    return beat().otherwiseEmpty().andThen(first -> heartbeat.wake());
  }

  /** A gateway that still keeps changes stays on record, and so comes to count as silent. */
  public Future<?> stop() {
    return heartbeat
        .stop()
        .compose(stopped -> custody.changes() == 0 ? leave().mapEmpty() : beat().mapEmpty())
        .otherwiseEmpty();
  }

  private Future<?> leave() {
    return Deadline.within(ANSWER_LIMIT, database.run(client -> LEAVE.run(client, gateway)));
  }

  /** How many gateways went silent in the last day while they kept changes. */
  public Future<Long> silentGateways() {
    return database.run(SILENT::one).map(row -> row.getLong(0));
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
                  .map(kept -> Math.max(streamed, kept))
                  .otherwise(failure -> estimate(marks, streamed));
            });
  }

  private Future<Long> orphans(List<Mark> marks, Stopwatch asked) {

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
                BEAT.run(
                    client,
                    gateway,
                    custody.longestKept().toMillis(),
                    custody.changes(),
                    journal.events().toArray(Integer[]::new),
                    journal.trending().toArray(Integer[]::new))));
  }
}
