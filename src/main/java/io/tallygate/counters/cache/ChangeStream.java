package io.tallygate.counters.cache;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.DrainAcknowledgement.Item;
import io.tallygate.counters.store.InvalidationOutbox.Invalidation;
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
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** The drain's calls to Redis. They bypass the circuit breakers, as no caller waits on them. */
public final class ChangeStream {
  private static final LuaScript TAKE = LuaScript.load("counters/cache/take_batch");
  private static final LuaScript RESTORE_TTL = LuaScript.load("counters/cache/restore_ttl");
  private static final LuaScript ACKNOWLEDGE = LuaScript.load("counters/cache/acknowledge");
  private static final LuaScript PROPOSE = LuaScript.load("counters/cache/propose_epoch");
  private static final LuaScript OPEN = LuaScript.load("counters/cache/open_epoch");

  static final Duration LEASE = Duration.ofSeconds(2);

  /** Restoring this many TTLs takes Redis about a millisecond. */
  private static final int TTLS_PER_CALL = 400;

  private final RedisClient redis;
  private final long ttlMillis;

  public ChangeStream(RedisTopology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of(TAKE, RESTORE_TTL, ACKNOWLEDGE, PROPOSE, OPEN));
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  public Future<Watermarks> watermarks(Partition partition) {
    return redis.runBypassingBreaker(partition, Watermarks.call(partition)).map(Watermarks::of);
  }

  /**
   * Takes entries until they hold at least this many changes, or there are no more.
   *
   * <p>The server's identity is read again before they are acknowledged. Otherwise, behind a proxy,
   * a replica that lost entries could reuse their numbers, and gateways would take the lost ones as
   * stored.
   */
  public Future<DrainBatch> take(Partition partition, int changes) {
    return run(partition, TAKE, changes, LEASE.toMillis(), System.currentTimeMillis())
        .map(DrainBatch::read)
        .onSuccess(
            batch -> {
              if (!batch.entries().isEmpty()) {
                redis.expireInfo(partition);
              }
            });
  }

  /** Restores the TTL of the targets that are in sync, and leaves only those to resync. */
  public Future<?> restoreTtls(Partition partition, DrainAcknowledgement acknowledgement) {
    Future<?> restored = succeededFuture();
    for (List<Item> items : Lists.partition(acknowledgement.takeInSync(), TTLS_PER_CALL)) {
      restored = restored.compose(earlier -> restoreTtls(partition, acknowledgement, items));
    }
    return restored;
  }

  private Future<?> restoreTtls(
      Partition partition, DrainAcknowledgement acknowledgement, List<Item> items) {
    byte[] packed = MsgPack.pack(out -> acknowledgement.writeGenerations(out, items));
    return runOnTargets(partition, RESTORE_TTL, Lists.transform(items, Item::target), packed)
        .onSuccess(changed -> pick(items, changed).forEach(acknowledgement::putBack));
  }

  /** Returns the invalidations that were applied: none if another drain ended the batch. */
  public Future<List<Invalidation>> acknowledge(
      Partition partition, DrainAcknowledgement acknowledgement) {
    List<Target> targets = acknowledgement.targets();
    return runOnTargets(partition, ACKNOWLEDGE, targets, MsgPack.pack(acknowledgement::write))
        .map(
            unfinished ->
                unfinished == null
                    ? List.of()
                    : acknowledgement.appliedExcept(Set.copyOf(pick(targets, unfinished))));
  }

  /**
   * Returns an epoch above the given one: a new one, or one that another gateway has proposed. It
   * is 0 if the partition is not this database's.
   */
  public Future<Long> propose(Partition partition, long above) {
    int jitter = ThreadLocalRandom.current().nextInt(1000);
    redis.expireInfo(partition);
    return run(partition, PROPOSE, above, jitter, Micros.now()).map(Response::toLong);
  }

  /** Returns false if the epoch was open already, or is no longer the proposed one. */
  public Future<Boolean> open(Partition partition, long epoch) {
    return run(partition, OPEN, epoch).map(Response::toBoolean);
  }

  private Future<Response> run(Partition partition, LuaScript script, Object... arguments) {
    return redis.runBypassingBreaker(partition, script.with(RedisKeys.of(partition), arguments));
  }

  private Future<Response> runOnTargets(
      Partition partition, LuaScript script, List<Target> targets, byte[] packed) {
    List<String> keys = RedisKeys.of(partition, targets);
    return redis.runBypassingBreaker(partition, script.with(keys, packed, ttlMillis));
  }

  private static <T> List<T> pick(List<T> list, Response positions) {
    return positions.stream().map(at -> list.get(at.toInteger())).toList();
  }
}
