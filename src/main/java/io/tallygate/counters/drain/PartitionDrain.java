package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.tallygate.counters.cache.ChangeStream;
import io.tallygate.counters.cache.DrainAcknowledgement;
import io.tallygate.counters.cache.DrainBatch;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.InvalidationOutbox.Pending;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.model.Target;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Drains one partition, a batch at a time: takes it from the stream, stores it in PostgreSQL, and
 * acknowledges it.
 *
 * <p>Invariant: an entry is acknowledged only after its transaction has committed. A failure at any
 * step leaves the entries pending, and the next batch of any gateway is the same ones. Storing them
 * again is harmless, and only the first acknowledgement of a batch has an effect.
 */
final class PartitionDrain {

  /** Longer than the health probes take to notice that a store is down. */
  private static final Duration LOG_FAILURE_AFTER = Duration.ofSeconds(3);

  private final Partition partition;
  private final ChangeStream stream;
  private final RedisTopology topology;
  private final Database database;

  private final BatchStore batches;
  private final InvalidationOutbox outbox;
  private final SnapshotReader snapshots;
  private final EpochOpener epochOpener;
  private final OutageLog outage;
  private final DrainBatchPolicy policy;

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
    this.policy = new DrainBatchPolicy(store::transactionLimit);
    this.batches = new BatchStore(database, store);
    this.outbox = new InvalidationOutbox(database);
    this.snapshots = new SnapshotReader(database);
    this.epochOpener = epochOpener;
    this.outage = new OutageLog("The drain of partition " + partition.index(), LOG_FAILURE_AFTER);
  }

  DrainBatchPolicy policy() {
    return policy;
  }

  /** Drains one batch, and returns a delay. Without PostgreSQL it leaves the lease to others. */
  Future<Duration> step() {
    if (!database.isUp() || topology.isForeign(partition)) {
      outage.restartGrace();
      return succeededFuture(DrainBatchPolicy.IDLE);
    }
    Future<Duration> delay = epochOpener.isDue() ? openEpoch() : takeBatchIfReady();
    return delay
        .onSuccess(done -> outage.ended())
        .onFailure(this::report)
        .otherwise(DrainBatchPolicy.IDLE);
  }

  private Future<Duration> openEpoch() {
    return epochOpener.run().map(ours -> ours ? Duration.ZERO : DrainBatchPolicy.IDLE);
  }

  /** Logs a failure only if it lasts while both stores are up. The health probes log outages. */
  private void report(Throwable failure) {
    if (!topology.isUp(partition) || !database.isUp()) {
      outage.restartGrace();
    } else {
      outage.began(failure);
    }
  }

  private Future<Duration> takeBatchIfReady() {
    Future<Boolean> ready =
        policy.isGathering()
            ? stream.watermarks(partition).map(policy::isReady)
            : succeededFuture(true);
    return ready.compose(
        now -> now ? takeBatch() : succeededFuture(DrainBatchPolicy.POLL_INTERVAL));
  }

  private Future<Duration> takeBatch() {
    return stream
        .take(partition, policy.batchSize())
        .compose(this::process)
        .onFailure(epochOpener::fenceIfScriptError);
  }

  private Future<Duration> process(DrainBatch batch) {
    if (!batch.watermarks().isValid()) {
      return openEpoch();
    }
    epochOpener.sawOpen(batch.watermarks().epoch());
    if (!batch.granted()) {
      return succeededFuture(DrainBatchPolicy.LINGER);
    }
    if (batch.hasGap()) {
      return fence(batch);
    }
    var spent = Stopwatch.createStarted();
    var acknowledgement = new DrainAcknowledgement(batch);
    Meters.drained(batch.accepted());
    return batches
        .store(batch, batch.source(acknowledgement::compare), acknowledgement::drop)
        .compose(stored -> outbox.pending(partition.index(), batch.watermarks().epoch()))
        .compose(
            pending ->
                pending.epochIsLive()
                    ? acknowledge(batch, acknowledgement, pending)
                        .map(done -> delayAfter(batch, pending, spent))
                    : fence(batch));
  }

  private Duration delayAfter(DrainBatch batch, Pending pending, Stopwatch spent) {
    return pending.mayBeMore()
        ? Duration.ZERO
        : policy.delayAfter(batch.accepted(), pending.invalidations().size(), spent.elapsed());
  }

  /** The master may have been replaced, so discovery gets a moment before a new epoch opens. */
  private Future<Duration> fence(DrainBatch batch) {
    epochOpener.fence(batch.watermarks().epoch());
    topology.rediscoverMasters();
    return succeededFuture(DrainBatchPolicy.LINGER);
  }

  private Future<?> acknowledge(
      DrainBatch batch, DrainAcknowledgement acknowledgement, Pending pending) {
    if (batch.entries().isEmpty() && pending.invalidations().isEmpty()) {
      return succeededFuture();
    }
    pending.invalidations().forEach(acknowledgement::invalidate);
    return stream
        .restoreTtls(partition, acknowledgement)
        .compose(restored -> readCounts(acknowledgement))
        .compose(read -> stream.acknowledge(partition, acknowledgement))
        .compose(applied -> outbox.delete(partition.index(), applied));
  }

  /** A target whose counts cannot be read cannot be resynced, so it leaves the cache. */
  private Future<?> readCounts(DrainAcknowledgement acknowledgement) {
    List<Target> targets = acknowledgement.targets();
    return database
        .workers()
        .skipUnavailable(targets, target -> target, this::readCounts, Optional.empty())
        .onSuccess(
            found ->
                Streams.forEachPair(
                    targets.stream(),
                    found.stream(),
                    (target, snapshot) ->
                        snapshot.ifPresentOrElse(
                            counts -> acknowledgement.setSnapshot(target, counts),
                            () -> acknowledgement.drop(target))));
  }

  private Future<List<Optional<TargetSnapshot>>> readCounts(List<Target> targets) {
    return snapshots
        .read(Lists.transform(targets, SnapshotQuery::countsOf))
        .map(found -> Lists.transform(found, Optional::of));
  }
}
