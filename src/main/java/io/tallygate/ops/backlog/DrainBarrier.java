package io.tallygate.ops.backlog;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.DeferredChangeStore;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Lets a job wait until the drain has caught up, in either direction.
 *
 * <p>It does not wait for an unreachable partition, but abandons its epoch. When the partition
 * returns, its stream is drained and its whole cache is dropped. Confined to one context.
 */
public final class DrainBarrier {
  private static final SqlStatement READ_STORED_BEFORE =
      SqlStatement.load("ops/backlog/read_stored_before");

  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  /** Long enough for a new epoch to open. */
  private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(2);

  private final Vertx vertx;
  private final Database database;
  private final EpochStore epochs;
  private final CacheInspector inspector;

  public DrainBarrier(Vertx vertx, Database database, CacheInspector inspector) {
    this.vertx = vertx;
    this.database = database;
    this.epochs = new EpochStore(database);
    this.inspector = inspector;
  }

  /** Waits until PostgreSQL has all that is in the streams. Returns false on a timeout. */
  public Future<Boolean> awaitStored() {
    return reachable().compose(this::awaitStored);
  }

  private Future<Boolean> awaitStored(List<Partition> those) {
    return await(() -> inspector.watermarks(those), Watermarks::haveStoredAllOf);
  }

  /**
   * Waits until the pending invalidations have been applied to the cache. A busy target keeps its
   * members until its changes are stored, so this waits for that too. Returns false on a timeout.
   */
  public Future<Boolean> awaitInvalidated() {
    Supplier<Future<InvalidationBacklog>> pending = () -> InvalidationBacklog.read(database);
    return reachable()
        .compose(partitions -> await(pending, InvalidationBacklog::hasAppliedAllOf))
        .compose(applied -> applied ? awaitStored() : succeededFuture(false));
  }

  /**
   * Waits until all that any gateway has acknowledged so far is stored. After a fault of Redis,
   * that is more than the streams hold. Returns false on a timeout.
   */
  public Future<Boolean> awaitAllStored() {
    return database
        .one(READ_STORED_BEFORE, false)
        .compose(row -> awaitAllStored(row.getOffsetDateTime(0).toInstant()));
  }

  /**
   * The same for what was acknowledged before this time, by PostgreSQL's clock. A killed gateway's
   * changes are only in Redis, so if there is one, this does wait for an unreachable partition.
   */
  public Future<Boolean> awaitAllStored(Instant time) {
    return reachable()
        .compose(
            those ->
                awaitStored(those)
                    .compose(
                        stored ->
                            stored
                                ? awaitReplayed(time, those.size() < inspector.partitions().size())
                                : succeededFuture(false)));
  }

  private Future<Boolean> awaitReplayed(Instant time, boolean bySilentGatewaysToo) {
    return Polling.until(
        vertx,
        MAX_WAIT,
        () ->
            database
                .one(READ_STORED_BEFORE, bySilentGatewaysToo)
                .map(row -> !row.getOffsetDateTime(1).toInstant().isBefore(time))
                .compose(
                    stored ->
                        stored
                            ? DeferredChangeStore.count(database).map(waiting -> waiting == 0)
                            : succeededFuture(false)));
  }

  /** Returns the partitions that have a valid epoch, and abandons the epochs of all the others. */
  public Future<List<Partition>> reachable() {
    return Polling.until(vertx, UNREACHABLE_AFTER, this::allValidOrAbandoned)
        .map(waited -> inspector.partitions())
        .compose(all -> inspector.watermarks(all).compose(read -> abandonInvalid(all, read)));
  }

  private Future<List<Partition>> abandonInvalid(List<Partition> all, List<Watermarks> watermarks) {
    var reachable = new ArrayList<Partition>();
    // A gateway without Redis cannot reach any of the partitions that other gateways use.
    Future<?> abandoned = epochs.abandon(watermarks.size(), Integer.MAX_VALUE);
    for (Partition partition : all) {
      int index = partition.index();
      if (watermarks.get(index).isValid()) {
        reachable.add(partition);
      } else {
        abandoned = abandoned.compose(done -> epochs.abandon(index, index));
      }
    }
    return abandoned.map(reachable);
  }

  /** There is no need to wait again for a partition whose epoch an earlier step has abandoned. */
  private Future<Boolean> allValidOrAbandoned() {
    return database
        .run(StoredPartitionState::readAll)
        .compose(statuses -> inspector.watermarks().map(all -> allValidOrAbandoned(all, statuses)));
  }

  private static boolean allValidOrAbandoned(
      List<Watermarks> all, List<StoredPartitionState> statuses) {
    return IntStream.range(0, Math.min(all.size(), statuses.size()))
        .allMatch(index -> all.get(index).isValid() || !statuses.get(index).live());
  }

  /** Polls until the current value has passed the one that was read first. */
  private <T> Future<Boolean> await(Supplier<Future<T>> read, BiPredicate<T, T> passed) {
    return read.get()
        .compose(
            first ->
                Polling.until(
                    vertx, MAX_WAIT, () -> read.get().map(now -> passed.test(now, first))));
  }
}
