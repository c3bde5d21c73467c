package io.tallygate.ops.erasure;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Splitter;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.model.Target;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Removes a user from Redis, and waits for the drain where that does the work.
 *
 * <p>It does not wait for an unreachable partition, but abandons its epoch. When the partition
 * returns, its stream is drained and its whole cache is dropped. Confined to one context.
 */
final class CacheEraser {
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  /** Long enough for a new epoch to open. */
  private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(2);

  private final Vertx vertx;
  private final Database database;
  private final EpochStore epochs;
  private final CacheInspector inspector;
  private final RedisClient redis;

  CacheEraser(Vertx vertx, Database database, RedisTopology topology) {
    this.vertx = vertx;
    this.database = database;
    this.epochs = new EpochStore(database);
    this.inspector = new CacheInspector(topology);
    this.redis = topology.newClient(List.of());
  }

  /** Waits until PostgreSQL has all that is in the streams. Returns false on a timeout. */
  Future<Boolean> awaitStored() {
    return reachable()
        .compose(those -> await(() -> inspector.watermarks(those), Watermarks::haveStoredAllOf));
  }

  /**
   * Waits until the pending invalidations have been applied to the cache. A busy target keeps its
   * members until its changes are stored, so this waits for that too. Returns false on a timeout.
   */
  Future<Boolean> awaitInvalidated() {
    Supplier<Future<InvalidationBacklog>> pending = () -> InvalidationBacklog.read(database);
    return reachable()
        .compose(partitions -> await(pending, InvalidationBacklog::hasAppliedAllOf))
        .compose(applied -> applied ? awaitStored() : succeededFuture(false));
  }

  /**
   * Invalidates the next page of cached targets that name the user. A position is "PARTITION" or
   * "PARTITION/CURSOR". The page counts the partitions that were skipped as unreachable.
   */
  Future<Page> search(String user, String position) {
    List<String> words = Splitter.on('/').splitToList(position);
    int index = Integer.parseInt(words.get(0));
    if (index >= inspector.partitions().size()) {
      return RateLimiter.deleteBucketOf(redis, user).map(Page.of(0, true));
    }

    Partition partition = inspector.partitions().get(index);
    String cursor = words.size() > 1 ? words.get(1) : CacheInspector.START_CURSOR;
    return inspector
        .findUser(partition, cursor, user)
        .compose(
            found -> invalidate(found.targets()).map(pageAfter(index, found.cursor())),
            failure -> retryOrSkip(partition, position));
  }

  private static Page pageAfter(int index, String cursor) {
    boolean finished = cursor.equals(CacheInspector.START_CURSOR);
    return new Page(0, finished ? Integer.toString(index + 1) : index + "/" + cursor);
  }

  private Future<Page> retryOrSkip(Partition partition, String position) {
    var skip = new Page(1, Integer.toString(partition.index() + 1));
    return reachable().map(those -> those.contains(partition) ? new Page(0, position) : skip);
  }

  private Future<?> invalidate(List<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture()
        : database.transaction(sql -> InvalidationOutbox.add(sql, targets));
  }

  /** Returns the partitions that have a valid epoch, and abandons the epochs of all the others. */
  private Future<List<Partition>> reachable() {
    return Polling.until(vertx, UNREACHABLE_AFTER, this::allValidOrAbandoned)
        .compose(waited -> inspector.watermarks())
        .compose(this::abandonInvalid);
  }

  private Future<List<Partition>> abandonInvalid(List<Watermarks> watermarks) {
    var reachable = new ArrayList<Partition>();
    // A gateway without Redis cannot reach any of the partitions that other gateways use.
    Future<?> abandoned = epochs.abandon(watermarks.size(), Integer.MAX_VALUE);
    for (Partition partition : inspector.partitions()) {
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
