package io.tallygate.ops.backlog;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.replay.ReplayBufferBudget;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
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
public final class BacklogMonitor {
  private static final SqlStatement BEAT = SqlStatement.load("ops/backlog/heartbeat");
  private static final SqlStatement LEAVE = SqlStatement.load("ops/backlog/leave");
  private static final SqlStatement ORPHANS = SqlStatement.load("ops/backlog/count_unreplayed");
  private static final SqlStatement SILENT = SqlStatement.load("ops/backlog/count_silent");
  private static final Duration BEAT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration WAIT_FOR_BEATS = Duration.ofMillis(1500);
  private static final Duration ASK_AGAIN = Duration.ofMillis(100);
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(3);

  private final UUID gateway = UUID.randomUUID();
  private final Vertx vertx;
  private final Database database;
  private final CacheScanner scanner;
  private final ReplayBufferBudget replayBudget;
  private final ChangeListeners listeners;
  private final BackgroundLoop heartbeat;

  public BacklogMonitor(
      Context context,
      Database database,
      CacheScanner scanner,
      ReplayBufferBudget replayBudget,
      ChangeListeners listeners) {
    this.vertx = context.owner();
    this.database = database;
    this.scanner = scanner;
    this.replayBudget = replayBudget;
    this.listeners = listeners;
    this.heartbeat = new BackgroundLoop(context, () -> beat().otherwiseEmpty().map(BEAT_INTERVAL));
  }

  /** Others must know of this gateway before it acknowledges anything. */
  public Future<?> start() {
    return beat().otherwiseEmpty().andThen(first -> heartbeat.wake());
  }

  /** A gateway that still keeps changes stays on record, and so comes to count as silent. */
  public Future<?> stop() {
    return heartbeat
        .stop()
        .compose(stopped -> replayBudget.changes() == 0 ? leave().mapEmpty() : beat().mapEmpty())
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
    return scanner
        .watermarks()
        .compose(
            watermarks -> {
              long streamed = watermarks.stream().mapToLong(Watermarks::backlog).sum();
              Future<Long> orphans = beat().compose(beaten -> orphans(watermarks, asked));
              return Deadline.within(ANSWER_LIMIT, orphans)
                  .map(kept -> Math.max(streamed, kept))
                  .otherwise(failure -> estimate(watermarks, streamed));
            });
  }

  private Future<Long> orphans(List<Watermarks> watermarks, Stopwatch asked) {

    Long[] epochs = new ArrayColumns<>(watermarks).longs(Watermarks::epoch);
    return database
        .run(client -> ORPHANS.one(client, epochs, asked.elapsed().toMillis()))
        .compose(
            row ->
                row.getLong(1) == 0 || asked.elapsed().compareTo(WAIT_FOR_BEATS) > 0
                    ? succeededFuture(row.getLong(0))
                    : Deadline.after(vertx, ASK_AGAIN)
                        .compose(waited -> orphans(watermarks, asked)));
  }

  /** Without PostgreSQL the other gateways cannot be heard, so only Redis can vouch for a zero. */
  private long estimate(List<Watermarks> watermarks, long streamed) {
    long unknown = watermarks.stream().allMatch(Watermarks::isValid) ? 0 : 1;
    return Math.max(Math.max(streamed, replayBudget.changes()), unknown);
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
                    replayBudget.oldestAge().toMillis(),
                    replayBudget.changes(),
                    listeners.events().toArray(Integer[]::new),
                    listeners.trending().toArray(Integer[]::new))));
  }
}
