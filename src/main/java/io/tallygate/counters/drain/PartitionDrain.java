package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.counters.cache.Acknowledgement;
import io.tallygate.counters.cache.ChangeStream;
import io.tallygate.counters.cache.DrainBatch;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.Target;
import io.tallygate.model.TargetQuery;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/**
 * Drains one partition, a round at a time: take, store, release and settle.
 *
 * <p>Invariant: an entry is acknowledged only after its transaction has committed. A failure at any
 * step leaves the entries pending, and the next round of any gateway gets the same ones. Storing
 * them again is harmless, and only the first settle of a round has an effect.
 */
final class PartitionDrain {

  /** Longer than the watches take to notice that a store is down. */
  private static final Duration QUIET_FAILURE = Duration.ofSeconds(3);

  private final Partition partition;
  private final ChangeStream stream;
  private final RedisTopology topology;
  private final Database database;
  private final ChangeStore store;
  private final DeadLetterStore deadLetters;
  private final InvalidationOutbox outbox;
  private final SnapshotReader snapshots;
  private final EpochOpener epochOpener;
  private final OutageLog outage;
  private final BatchPolicy policy = new BatchPolicy();
  private final Stopwatch failing = Stopwatch.createUnstarted();

  PartitionDrain(
      Partition partition,
      ChangeStream stream,
      RedisTopology topology,
      Database database,
      ChangeStore store,
      EpochOpener epochOpener) {
    this.topology = topology;
    this.partition = partition;
    this.stream = stream;
    this.database = database;
    this.store = store;
    this.deadLetters = new DeadLetterStore(database, store);
    this.outbox = new InvalidationOutbox(database);
    this.snapshots = new SnapshotReader(database);
    this.epochOpener = epochOpener;
    this.outage = new OutageLog("The drain of partition " + partition.index());
  }

  BatchPolicy policy() {
    return policy;
  }

  EpochOpener epochOpener() {
    return epochOpener;
  }

  /**
   * Runs one round, and says how long to rest. Without PostgreSQL it leaves the lease to others.
   */
  Future<Duration> step() {
    if (!database.isUp() || topology.isForeign(partition)) {
      failing.reset();
      return succeededFuture(BatchPolicy.IDLE);
    }
    Future<Duration> rest = epochOpener.isDue() ? renew() : takeRoundIfRipe();
    return rest.onSuccess(done -> recovered()).onFailure(this::report).otherwise(BatchPolicy.IDLE);
  }

  private Future<Duration> renew() {
    return epochOpener.run().map(ours -> ours ? Duration.ZERO : BatchPolicy.IDLE);
  }

  private void recovered() {
    failing.reset();
    outage.ended();
  }

  /** A store that is down is reported by its own watch, which may notice later than the drain. */
  private void report(Throwable failure) {
    if (!topology.isUp(partition) || !database.isUp()) {
      failing.reset();
    } else if (!failing.isRunning()) {
      failing.start();
    } else if (failing.elapsed().compareTo(QUIET_FAILURE) > 0) {
      outage.began(failure);
    }
  }

  private Future<Duration> takeRoundIfRipe() {
    Future<Boolean> ripe =
        policy.isGathering()
            ? stream.watermarks(partition).map(policy::isReady)
            : succeededFuture(true);
    return ripe.compose(now -> now ? takeRound() : succeededFuture(BatchPolicy.LOOK_INTERVAL));
  }

  private Future<Duration> takeRound() {
    return stream
        .take(partition, Math.min(policy.batchSize(), store.transactionLimit()))
        .compose(this::work)
        .onFailure(
            failure -> {
              if (RedisClient.isScriptError(failure)) {
                epochOpener.fenceCurrent(failure);
              }
            });
  }

  private Future<Duration> work(DrainBatch batch) {
    if (!batch.watermarks().isValid()) {
      return renew();
    }
    epochOpener.sawOpen(batch.watermarks().epoch());
    if (!batch.granted()) {
      return succeededFuture(BatchPolicy.LINGER);
    }
    if (batch.hasGap()) {
      return distrust(batch);
    }
    var spent = Stopwatch.createStarted();
    var acknowledgement = new Acknowledgement(batch);
    int changes = batch.accepted();
    Meters.drained(changes);
    return store(batch, acknowledgement)
        .compose(stored -> outbox.pending(partition.index(), batch.watermarks().epoch()))
        .compose(
            pending ->
                pending.epochIsLive()
                    ? settle(batch, acknowledgement, pending)
                        .map(
                            settled ->
                                pending.mayBeMore() || changes >= store.transactionLimit()
                                    ? Duration.ZERO
                                    : policy.delayAfter(
                                        changes, pending.invalidations().size(), spent.elapsed()))
                    : distrust(batch));
  }

  /** Leaves out the changes whose callers have been told that they were refused. */
  private Future<?> store(DrainBatch batch, Acknowledgement acknowledgement) {

    return deadLetters
        .finalRefusalsSince(batch.firstSentAt())
        .map(refusedAt -> batch.changesExcept(refusedAt, acknowledgement::drop))
        .compose(
            changes ->
                deadLetters.storeOrDeadLetter(
                    changes, batch.source(acknowledgement::compare), batch.lastSentAt()))
        .onSuccess(refused -> refused.forEach(change -> acknowledgement.drop(change.target())));
  }

  /** This master may be deposed, so discovery gets a moment before a new epoch is opened on it. */
  private Future<Duration> distrust(DrainBatch batch) {
    epochOpener.fence(batch.watermarks().epoch());
    topology.rediscoverMasters();
    return succeededFuture(BatchPolicy.LINGER);
  }

  private Future<?> settle(
      DrainBatch batch, Acknowledgement acknowledgement, InvalidationOutbox.Pending pending) {
    if (batch.entries().isEmpty() && pending.invalidations().isEmpty()) {
      return succeededFuture();
    }
    pending.invalidations().forEach(acknowledgement::repair);
    return stream
        .release(partition, acknowledgement)
        .compose(released -> readCounts(acknowledgement))
        .compose(read -> stream.acknowledge(partition, acknowledgement))
        .compose(repaired -> outbox.delete(partition.index(), repaired));
  }

  private Future<?> readCounts(Acknowledgement acknowledgement) {
    List<Target> targets = acknowledgement.targets();
    return snapshots
        .read(Lists.transform(targets, TargetQuery::countsOf))
        .onSuccess(
            snapshot -> {
              for (int i = 0; i < targets.size(); i++) {
                acknowledgement.setSnapshot(targets.get(i), snapshot.get(i));
              }
            });
  }
}
