package io.tallygate.cache;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Micros;
import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.store.Repairs;
import io.tallygate.support.Packing;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** The drain's way into Redis. It goes past the breakers, which guard callers' time and not its. */
public final class Streams {
  private static final Script TAKE = Script.load("take");
  private static final Script RELEASE = Script.load("release");
  private static final Script SETTLE = Script.load("settle");
  private static final Script PROPOSE = Script.load("propose_epoch");
  private static final Script OPEN = Script.load("open_epoch");

  private static final Duration LEASE = Duration.ofSeconds(2);

  /** Takes Redis about a millisecond. */
  private static final int TARGETS_PER_RELEASE = 400;

  private final RedisClient redis;
  private final long ttlMillis;

  public Streams(Topology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of(TAKE, RELEASE, SETTLE, PROPOSE, OPEN));
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  public Future<Mark> mark(Partition partition) {
    return redis.runUnguarded(partition, Mark.ask(partition)).map(Mark::of);
  }

  /**
   * Takes entries until they hold at least this many changes, or there are no more.
   *
   * <p>The server is asked who it is before they are settled. Behind a proxy, a replica that lost
   * entries could otherwise give their numbers to new ones, and gateways would take the lost for
   * stored.
   */
  public Future<Round> take(Partition partition, int changes) {
    return redis
        .runUnguarded(
            partition,
            TAKE.with(Keys.of(partition), changes, LEASE.toMillis(), System.currentTimeMillis()))
        .map(
            reply ->
                new Round(
                    Mark.of(reply.get(0)),
                    reply.get(1).toLong(),
                    reply.get(2).stream().map(Entry::read).toList()))
        .onSuccess(
            round -> {
              if (!round.entries().isEmpty()) {
                redis.expireInfo(partition);
              }
            });
  }

  /** Lets Redis evict the targets that need no settling, and takes them out of the settlement. */
  public Future<?> release(Partition partition, Settlement settlement) {
    Future<?> released = succeededFuture();
    for (List<Settlement.Line> some :
        Lists.partition(settlement.takeReleasable(), TARGETS_PER_RELEASE)) {
      released = released.compose(earlier -> release(partition, settlement, some));
    }
    return released;
  }

  private Future<?> release(
      Partition partition, Settlement settlement, List<Settlement.Line> lines) {
    List<String> keys = Keys.of(partition, Lists.transform(lines, Settlement.Line::target));
    byte[] packed = Packing.pack(out -> settlement.writeRelease(out, lines));
    return redis
        .runUnguarded(partition, RELEASE.with(keys, packed, ttlMillis))
        .onSuccess(kept -> kept.forEach(at -> settlement.putBack(lines.get(at.toInteger()))));
  }

  /** Returns the markers that the cache has now acted on: none if the round was already over. */
  public Future<List<Repairs.Marker>> settle(Partition partition, Settlement settlement) {
    List<Target> targets = settlement.targets();
    byte[] packed = Packing.pack(settlement::write);
    return redis
        .runUnguarded(partition, SETTLE.with(Keys.of(partition, targets), packed, ttlMillis))
        .map(
            unfinished ->
                unfinished == null
                    ? List.of()
                    : settlement.repairedExcept(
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
        .runUnguarded(partition, PROPOSE.with(Keys.of(partition), above, jitter, Micros.now()))
        .map(Response::toLong);
  }

  /** Returns whether this call opened it: not if it was open, or the proposal no longer stands. */
  public Future<Boolean> open(Partition partition, long epoch) {
    return redis
        .runUnguarded(partition, OPEN.with(Keys.of(partition), epoch))
        .map(Response::toBoolean);
  }
}
