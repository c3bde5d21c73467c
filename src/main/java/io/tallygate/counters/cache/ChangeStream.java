package io.tallygate.counters.cache;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.model.Micros;
import io.tallygate.model.Target;
import io.tallygate.platform.MsgPack;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The drain's way into Redis. It goes past the breakers, which guard callers' time and not its. */
public final class ChangeStream {
  private static final LuaScript TAKE = LuaScript.load("counters/cache/take_batch");
  private static final LuaScript RELEASE = LuaScript.load("counters/cache/restore_ttl");
  private static final LuaScript SETTLE = LuaScript.load("counters/cache/acknowledge");
  private static final LuaScript PROPOSE = LuaScript.load("counters/cache/propose_epoch");
  private static final LuaScript OPEN = LuaScript.load("counters/cache/open_epoch");

  private static final Duration LEASE = Duration.ofSeconds(2);

  /** Takes Redis about a millisecond. */
  private static final int TARGETS_PER_RELEASE = 400;

  private final RedisClient redis;
  private final long ttlMillis;

  public ChangeStream(RedisTopology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of(TAKE, RELEASE, SETTLE, PROPOSE, OPEN));
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  public Future<Watermarks> watermarks(Partition partition) {
    return redis.runBypassingBreaker(partition, Watermarks.ask(partition)).map(Watermarks::of);
  }

  /**
   * Takes entries until they hold at least this many changes, or there are no more.
   *
   * <p>The server is asked who it is before they are settled. Behind a proxy, a replica that lost
   * entries could otherwise give their numbers to new ones, and gateways would take the lost for
   * stored.
   */
  public Future<DrainBatch> take(Partition partition, int changes) {
    return redis
        .runBypassingBreaker(
            partition,
            TAKE.with(
                RedisKeys.of(partition), changes, LEASE.toMillis(), System.currentTimeMillis()))
        .map(
            reply ->
                new DrainBatch(
                    Watermarks.of(reply.get(0)),
                    reply.get(1).toLong(),
                    reply.get(2).stream().map(StreamEntry::read).toList()))
        .onSuccess(
            batch -> {
              if (!batch.entries().isEmpty()) {
                redis.expireInfo(partition);
              }
            });
  }

  /** Lets Redis evict the targets that need no settling, and takes them out of the settlement. */
  public Future<?> release(Partition partition, Acknowledgement acknowledgement) {
    Future<?> released = succeededFuture();
    for (List<Acknowledgement.Line> some :
        Lists.partition(acknowledgement.takeReleasable(), TARGETS_PER_RELEASE)) {
      released = released.compose(earlier -> release(partition, acknowledgement, some));
    }
    return released;
  }

  private Future<?> release(
      Partition partition, Acknowledgement acknowledgement, List<Acknowledgement.Line> lines) {
    List<String> keys =
        RedisKeys.of(partition, Lists.transform(lines, Acknowledgement.Line::target));
    byte[] packed = MsgPack.pack(out -> acknowledgement.writeRelease(out, lines));
    return redis
        .runBypassingBreaker(partition, RELEASE.with(keys, packed, ttlMillis))
        .onSuccess(kept -> kept.forEach(at -> acknowledgement.putBack(lines.get(at.toInteger()))));
  }

  /** Returns the markers that the cache has now acted on: none if the round was already over. */
  public Future<List<InvalidationOutbox.Invalidation>> acknowledge(
      Partition partition, Acknowledgement acknowledgement) {
    List<Target> targets = acknowledgement.targets();
    byte[] packed = MsgPack.pack(acknowledgement::write);
    return redis
        .runBypassingBreaker(
            partition, SETTLE.with(RedisKeys.of(partition, targets), packed, ttlMillis))
        .map(
            unfinished ->
                unfinished == null
                    ? List.of()
                    : acknowledgement.repairedExcept(
                        unfinished.stream()
                            .map(at -> targets.get(at.toInteger()))
                            .collect(Collectors.toSet())));
  }

  /**
   * Returns an epoch above the given one: a new one, or one that another gateway has proposed. It
   * is 0 if the partition is not this database's.
   */
  public Future<Long> propose(Partition partition, long above) {
    int jitter = ThreadLocalRandom.current().nextInt(1000);
    redis.expireInfo(partition);
    return redis
        .runBypassingBreaker(
            partition, PROPOSE.with(RedisKeys.of(partition), above, jitter, Micros.now()))
        .map(Response::toLong);
  }

  /** Returns whether this call opened it: not if it was open, or the proposal no longer stands. */
  public Future<Boolean> open(Partition partition, long epoch) {
    return redis
        .runBypassingBreaker(partition, OPEN.with(RedisKeys.of(partition), epoch))
        .map(Response::toBoolean);
  }
}
