package io.tallygate.ops.erasure;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Splitter;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.PartitionStatus;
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
import org.jspecify.annotations.Nullable;

/**
 * Removes a user from Redis, and waits for the drain wherever that has to do it.
 *
 * <p>A partition that cannot be reached is not waited for. Its epoch is ended, so that when it
 * returns its stream is drained and all that it has cached is dropped. Confined to one context.
 */
final class CacheEraser {

  private static final Duration WAIT_LIMIT = Duration.ofSeconds(10);

  /** Long enough for a new epoch to open. */
  private static final Duration UNREACHABLE_AFTER = Duration.ofSeconds(2);

  private final Vertx vertx;
  private final Database database;
  private final EpochStore epochs;
  private final CacheScanner scanner;
  private final RedisClient redis;

  CacheEraser(Vertx vertx, Database database, RedisTopology topology) {
    this.vertx = vertx;
    this.database = database;
    this.epochs = new EpochStore(database);
    this.scanner = new CacheScanner(topology);
    this.redis = topology.newClient(List.of());
  }

  /**
   * Where the search of the cache goes on.
   *
   * @param next a partition and a cursor, or null at the end
   * @param unreachable whether a partition was passed over
   */
  record Page(@Nullable String next, boolean unreachable) {}

  /** Waits until PostgreSQL has what the streams hold now. Returns false if that takes too long. */
  Future<Boolean> awaitStored() {
    return reachable()
        .compose(
            partitions -> await(() -> scanner.watermarks(partitions), Watermarks::haveStoredAllOf));
  }

  /**
   * Waits until the cache has forgotten the records that the present markers put in doubt. A busy
   * target keeps those until its entries are stored. Returns false if that takes too long.
   */
  Future<Boolean> awaitRepaired() {
    return reachable()
        .compose(
            partitions ->
                await(() -> InvalidationBacklog.in(database), InvalidationBacklog::hasNoneOf))
        .compose(repaired -> repaired ? awaitStored() : succeededFuture(false));
  }

  /** Marks the next targets that name the user for repair. The first position is "0". */
  Future<Page> search(String user, String position) {
    List<String> words = Splitter.on('/').splitToList(position);
    int index = Integer.parseInt(words.get(0));
    if (index >= scanner.partitions().size()) {
      return RateLimiter.forget(redis, user).map(new Page(null, false));
    }
    String following = Integer.toString(index + 1);
    Partition partition = scanner.partitions().get(index);
    return scanner
        .findUser(partition, words.size() > 1 ? words.get(1) : CacheScanner.START_CURSOR, user)
        .compose(
            found ->
                markForRepair(found.targets())
                    .map(
                        new Page(
                            found.cursor().equals(CacheScanner.START_CURSOR)
                                ? following
                                : index + "/" + found.cursor(),
                            false)),
            failure ->
                reachable()
                    .map(
                        reachable ->
                            reachable.contains(partition)
                                ? new Page(position, false)
                                : new Page(following, true)));
  }

  private Future<?> markForRepair(List<Target> targets) {
    return targets.isEmpty()
        ? succeededFuture()
        : database.transaction(
            transaction ->
                InvalidationOutbox.add(transaction, targets, ChangeSource.DIRECT.epoch()));
  }

  /** Returns the partitions that answer, and ends the epochs of all the others. */
  private Future<List<Partition>> reachable() {
    return Polling.until(vertx, UNREACHABLE_AFTER, this::allAnswerOrAreGivenUp)
        .compose(waited -> scanner.watermarks())
        .compose(
            watermarks -> {
              var reachable = new ArrayList<Partition>();
              // A gateway that has no Redis reaches none of the partitions that others use.
              Future<?> abandoned = epochs.abandon(watermarks.size(), Integer.MAX_VALUE);
              for (Partition partition : scanner.partitions()) {
                if (watermarks.get(partition.index()).isValid()) {
                  reachable.add(partition);
                } else {
                  abandoned =
                      abandoned.compose(
                          done -> epochs.abandon(partition.index(), partition.index()));
                }
              }
              return abandoned.map(reachable);
            });
  }

  /** A partition whose epoch an earlier step has ended is not waited for again. */
  private Future<Boolean> allAnswerOrAreGivenUp() {
    return database
        .run(PartitionStatus::readAll)
        .compose(
            statuses ->
                scanner
                    .watermarks()
                    .map(
                        watermarks ->
                            IntStream.range(0, Math.min(watermarks.size(), statuses.size()))
                                .allMatch(
                                    index ->
                                        watermarks.get(index).isValid()
                                            || !statuses.get(index).live())));
  }

  private <T> Future<Boolean> await(Supplier<Future<T>> look, BiPredicate<T, T> passed) {
    return look.get()
        .compose(
            first ->
                Polling.until(
                    vertx, WAIT_LIMIT, () -> look.get().map(now -> passed.test(now, first))));
  }
}
