package io.tallygate.ops.backlog;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.replay.ReplayBufferBudget;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.DeferredChangeStore;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;

/**
 * Counts the acknowledged changes that PostgreSQL does not have yet, across all gateways.
 *
 * <p>Nearly all of them are in the streams. After a Redis failure, some are only in the gateways'
 * replay buffers, so each gateway reports its buffer in a heartbeat. Most changes are in both
 * places, so the count is the larger of the two numbers rather than their sum.
 *
 * <p>Confined to one context.
 */
public final class BacklogMonitor {
  private static final SqlStatement HEARTBEAT = SqlStatement.load("ops/backlog/heartbeat");
  private static final SqlStatement LEAVE = SqlStatement.load("ops/backlog/leave");
  private static final SqlStatement COUNT_UNREPLAYED =
      SqlStatement.load("ops/backlog/count_unreplayed");
  private static final SqlStatement COUNT_SILENT = SqlStatement.load("ops/backlog/count_silent");
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration MAX_WAIT_FOR_HEARTBEATS = Duration.ofMillis(1500);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final UUID gateway = UUID.randomUUID();
  private final Vertx vertx;
  private final Database database;
  private final CacheInspector inspector;
  private final ReplayBufferBudget replayBudget;
  private final ChangeListeners listeners;
  private final OptionalInt partitionsSetting;
  private final BackgroundLoop heartbeatLoop;

  public BacklogMonitor(
      Context context,
      Database database,
      CacheInspector inspector,
      ReplayBufferBudget replayBudget,
      ChangeListeners listeners,
      OptionalInt partitionsSetting) {
    this.partitionsSetting = partitionsSetting;
    this.vertx = context.owner();
    this.database = database;
    this.inspector = inspector;
    this.replayBudget = replayBudget;
    this.listeners = listeners;
    this.heartbeatLoop =
        new BackgroundLoop(context, () -> beat().otherwiseEmpty().map(HEARTBEAT_INTERVAL));
  }

  /** Other gateways must know of this one before it acknowledges any write. */
  public Future<?> start() {
    return beat().otherwiseEmpty().andThen(first -> heartbeatLoop.wake());
  }

  /** If the replay buffer is not empty, the gateway's row stays, and later counts as silent. */
  public Future<?> stop() {
    return heartbeatLoop
        .stop()
        .compose(stopped -> replayBudget.changes() == 0 ? leave().mapEmpty() : beat().mapEmpty())
        .otherwiseEmpty();
  }

  private Future<?> leave() {
    return Timeouts.within(TIMEOUT, database.run(LEAVE, gateway));
  }

  /** How many gateways stopped sending heartbeats in the last day, with changes in their buffer. */
  public Future<Long> silentGateways() {
    return database.one(COUNT_SILENT).map(row -> row.getLong(0));
  }

  /** Zero only if every write that was acknowledged before the call is stored. It never fails. */
  public Future<Long> count() {
    var asked = Stopwatch.createStarted();
    return inspector.watermarks().compose(watermarks -> count(watermarks, asked));
  }

  private Future<Long> count(List<Watermarks> watermarks, Stopwatch asked) {
    long streamed = watermarks.stream().mapToLong(Watermarks::backlog).sum();
    Future<Long> counted =
        beat()
            .compose(sent -> countUnreplayed(watermarks, asked))
            .compose(
                unreplayed ->
                    DeferredChangeStore.count(database)
                        .map(deferred -> Math.max(streamed, unreplayed) + deferred));
    return Timeouts.within(TIMEOUT, counted).otherwise(failure -> estimate(watermarks, streamed));
  }

  /** Waits briefly for any gateway whose last heartbeat is too old to tell. */
  private Future<Long> countUnreplayed(List<Watermarks> watermarks, Stopwatch asked) {
    Long[] epochs = new ArrayColumns<>(watermarks).longs(Watermarks::epoch);
    return Polling.every(
            vertx,
            POLL_INTERVAL,
            () -> database.one(COUNT_UNREPLAYED, epochs, asked.elapsed().toMillis()),
            row -> row.getLong(1) == 0 || asked.elapsed().compareTo(MAX_WAIT_FOR_HEARTBEATS) > 0)
        .map(row -> row.getLong(0));
  }

  /** Without the heartbeats in PostgreSQL, zero is certain only if every epoch is valid. */
  private long estimate(List<Watermarks> watermarks, long streamed) {
    long unknown = watermarks.stream().allMatch(Watermarks::isValid) ? 0 : 1;
    return Math.max(Math.max(streamed, replayBudget.changes()), unknown);
  }

  private Future<?> beat() {
    return Timeouts.within(TIMEOUT, database.pipeline(this::sendHeartbeat));
  }

  /** The age is read once there is a connection, because PostgreSQL subtracts it from its clock. */
  private Future<Void> sendHeartbeat(SqlClient client) {
    long ageMillis = replayBudget.oldestAge().toMillis();
    return HEARTBEAT
        .run(
            client,
            gateway,
            ageMillis,
            replayBudget.changes(),
            listeners.events().toArray(),
            listeners.trending().toArray(),
            listeners.history().toArray(),
            listeners.historyZone().getId(),
            partitionsSetting.isPresent() ? partitionsSetting.getAsInt() : null)
        .mapEmpty();
  }
}
