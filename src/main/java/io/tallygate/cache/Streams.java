package io.tallygate.cache;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.support.Packing;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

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

  /** Takes entries until they hold at least this many changes, or there are no more. */
  public Future<Round> take(Partition partition, int changes) {
    return redis
        .runUnguarded(partition, TAKE.with(Keys.of(partition), changes, LEASE.toMillis()))
        .map(
            reply ->
                new Round(
                    Mark.of(reply.get(0)),
                    reply.get(1).toLong(),
                    reply.get(2).stream().map(Entry::read).toList()));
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

  /** Returns false if the round was already over, in which case nothing was done. */
  public Future<Boolean> settle(Partition partition, Settlement settlement) {
    List<Target> targets = settlement.targets();
    byte[] packed = Packing.pack(settlement::write);
    return redis
        .runUnguarded(
            partition,
            SETTLE.with(Keys.of(partition, targets), packed, Prints.of(targets), ttlMillis))
        .map(Response::toBoolean);
  }

  /** Returns an epoch above the given one: a new one, or one that another gateway has proposed. */
  public Future<Long> propose(Partition partition, long above) {
    int jitter = ThreadLocalRandom.current().nextInt(1000);
    return redis
        .runUnguarded(partition, PROPOSE.with(Keys.of(partition), above, jitter))
        .map(Response::toLong);
  }

  /** Does nothing if the proposal no longer stands. */
  public Future<?> open(Partition partition, long epoch) {
    return redis.runUnguarded(partition, OPEN.with(Keys.of(partition), epoch));
  }
}
