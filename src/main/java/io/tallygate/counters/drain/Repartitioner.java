package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.ClosedPartitionClient;
import io.tallygate.counters.cache.ClosedPartitionClient.Outcome;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.RepartitionStore;
import io.tallygate.counters.store.RepartitionStore.Repartitioning;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.CompositeFuture;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Carries a change of the number of partitions through, under traffic.
 *
 * <ol>
 *   <li>PostgreSQL has ended every epoch, and grants no new one.
 *   <li>The old partitions are closed in Redis, so requests fall back to PostgreSQL.
 *   <li>What their streams hold is stored.
 *   <li>PostgreSQL switches to the new partitions. Gateways see that, and open epochs for them.
 *   <li>The old keys are deleted, because dirty targets never expire, and no erase would find them.
 * </ol>
 *
 * <p>Any gateway can take any step, even while another does. A closed partition stays closed
 * whatever a gateway believes, because only PostgreSQL can grant an epoch. Confined to one context.
 */
final class Repartitioner {
  private static final int BATCH_SIZE = 4000;

  private final ClosedPartitionClient redis;
  private final RepartitionStore changes;
  private final ChangeStore store;
  private final BatchStore batches;

  /** The last entry of each batch that is stored, until the next call acknowledges it. */
  private final Map<Partition, String> stored = new HashMap<>();

  private List<Partition> lastOld = List.of();

  Repartitioner(ClosedPartitionClient redis, Database database, ChangeStore store) {
    this.redis = redis;
    this.changes = new RepartitionStore(database);
    this.store = store;
    this.batches = new BatchStore(database, store);
  }

  /** Takes the next step of the change that these states show, if there is one. */
  Future<?> advance(List<StoredPartitionState> states) {
    Repartitioning change = states.get(0).repartitioning();
    if (change == null) {
      return succeededFuture();
    }
    return change.switched() ? cleanUp(change, states.size()) : drainAndSwitch(states);
  }

  /** A gateway of version 0.1 would open the partitions again, so the change waits for it. */
  private Future<?> drainAndSwitch(List<StoredPartitionState> states) {
    if (states.get(0).hasOldGateways()) {
      return succeededFuture();
    }
    return drainOnce(oldPartitions(states.size()))
        .compose(
            outcomes ->
                outcomes.stream().allMatch(Outcome.EMPTY::equals)
                    ? changes.switchOver(states)
                    : succeededFuture());
  }

  /**
   * Looks at the old streams once more, because Redis may have failed over, or come back with an
   * older copy. If the number is the same as before, the drains do that.
   */
  private Future<?> cleanUp(Repartitioning change, int count) {
    List<Partition> old = oldPartitions(change.oldCount());
    return drainOnce(count == old.size() ? List.of() : old)
        .compose(
            outcomes ->
                outcomes.contains(Outcome.TAKEN) || outcomes.contains(Outcome.LEASED)
                    ? succeededFuture()
                    : redis.deleteKeys(old).compose(deleted -> changes.end(change).mapEmpty()));
  }

  /** Placing many partitions is too slow to repeat at every step. */
  private List<Partition> oldPartitions(int count) {
    if (lastOld.size() != count) {
      lastOld = Partition.all(count);
    }
    return lastOld;
  }

  /** Stores one batch of each partition. It waits for all of them, even if one fails. */
  private Future<List<Outcome>> drainOnce(List<Partition> partitions) {
    return Future.join(partitions.stream().map(this::drainOnce).toList())
        .map(CompositeFuture::list);
  }

  private Future<Outcome> drainOnce(Partition partition) {
    String last = Objects.requireNonNullElse(stored.remove(partition), "");
    return redis
        .take(partition, Math.min(BATCH_SIZE, store.transactionLimit()), last)
        .compose(
            reply ->
                reply.outcome() == Outcome.TAKEN
                    ? batches
                        .store(reply.batch(), ChangeSource.DIRECT, target -> {})
                        .onSuccess(done -> stored.put(partition, reply.lastEntry()))
                        .map(Outcome.TAKEN)
                    : succeededFuture(reply.outcome()));
  }
}
