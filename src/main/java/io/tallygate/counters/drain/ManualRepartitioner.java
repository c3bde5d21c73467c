package io.tallygate.counters.drain;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.ClosedPartitionClient;
import io.tallygate.counters.cache.OwningDatabaseClient;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.RepartitionStore;
import io.tallygate.counters.store.RepartitionStore.Outcome;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.MisconfiguredException;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.PerPartition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * Replaces the partitions for {@code migrate --repartition}, whether or not gateways are running.
 * It does so even if their number stays the same, which leaves nothing in a Redis that is about to
 * be given up. Confined to one context.
 */
public final class ManualRepartitioner {
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  /** Long enough to take over from an owner that has gone silent. */
  private static final Duration MAX_FAILING = Duration.ofSeconds(7);

  /** Long enough for running gateways to open the epochs that a fault or a change has ended. */
  private static final Duration TIME_TO_OPEN = Duration.ofSeconds(3);

  private static final String CANNOT = "Cannot repartition: ";
  private static final String UNFINISHED =
      "; the change has begun, and a gateway or another run of this command will finish it";
  private static final String OTHER_REDIS =
      "a gateway is running or did not stop cleanly, and may have left writes in a Redis that these"
          + " settings do not lead to; start a gateway with the old settings, wait for a backlog"
          + " of 0, and try again";

  private final Vertx vertx;
  private final Database database;
  private final RedisTopology topology;
  private final RepartitionStore changes;
  private final Repartitioner repartitioner;
  private final OwningDatabaseClient owners;
  private final PerPartition<OwningDatabaseMonitor> ownership;
  private final Stopwatch sinceSuccess = Stopwatch.createUnstarted();
  private boolean begun;

  public ManualRepartitioner(
      Vertx vertx, Database database, RedisTopology topology, ChangeStore store) {
    this.vertx = vertx;
    this.database = database;
    this.topology = topology;
    this.changes = new RepartitionStore(database);
    var closed = new ClosedPartitionClient(vertx, topology);
    this.repartitioner = new Repartitioner(closed, database, store);
    this.owners = new OwningDatabaseClient(topology);
    this.ownership =
        new PerPartition<>(
            topology::partitions,
            each -> new OwningDatabaseMonitor(each, owners, topology),
            replaced -> closed.deleteState(replaced.partition()));
  }

  /** Returns the new number. That is the old one if there is no setting, and 0 without Redis. */
  public Future<Integer> run(OptionalInt setting) {
    return checkRedis()
        .compose(checked -> topology.isConfigured() ? change(setting) : succeededFuture())
        .map(done -> topology.partitions().size());
  }

  private Future<Void> change(OptionalInt setting) {
    sinceSuccess.reset().start();
    return Polling.until(vertx, TIMEOUT, () -> attempt(setting))
        .<Void>compose(done -> done ? succeededFuture() : giveUp("it is taking too long"))
        .eventually(this::leave);
  }

  private Future<?> leave() {
    return Future.join(ownership.get().stream().map(OwningDatabaseMonitor::leave).toList());
  }

  /** Only the Redis that the gateways used can show that they have left nothing behind. */
  private Future<Void> checkRedis() {
    return Polling.until(
            vertx,
            TIME_TO_OPEN,
            () ->
                changes.hasGateways().compose(any -> any ? hasEveryEpoch() : succeededFuture(true)))
        .recover(cause -> giveUp(OutageLog.describe(cause)))
        .compose(safe -> safe ? succeededFuture() : refuse(OTHER_REDIS));
  }

  private Future<Boolean> hasEveryEpoch() {
    return !topology.isConfigured()
        ? succeededFuture(false)
        : read()
            .compose(states -> Futures.forEachPair(topology.partitions(), states, this::hasEpoch))
            .map(each -> !each.contains(false));
  }

  private Future<Boolean> hasEpoch(Partition partition, StoredPartitionState state) {
    return owners.read(partition).map(owner -> owner.epoch() >= state.epoch());
  }

  private Future<List<StoredPartitionState>> read() {
    return database
        .run(StoredPartitionState::readAll)
        .onSuccess(states -> StoredPartitionState.applyTo(topology, states));
  }

  /** Returns whether the change is complete. Failures are retried for a while. */
  private Future<Boolean> attempt(OptionalInt setting) {
    return read()
        .compose(states -> step(states, setting))
        .onSuccess(done -> sinceSuccess.reset().start())
        .recover(this::retryOrGiveUp);
  }

  private Future<Boolean> step(List<StoredPartitionState> states, OptionalInt setting) {
    StoredPartitionState first = states.get(0);
    if (first.repartitioning() != null) {
      Future<?> ready = first.isClosed() ? own(states) : succeededFuture();
      return ready.compose(owned -> repartitioner.advance(states)).map(false);
    }
    return begun
        ? succeededFuture(true)
        : own(states)
            .compose(owned -> begin(states.size(), setting.orElse(states.size())))
            .map(false);
  }

  /** The rules are a gateway's, so a backlog is never stored into another database. */
  private Future<Void> own(List<StoredPartitionState> states) {
    return Futures.forEachPair(
            ownership.get(),
            states,
            (monitor, state) -> {
              monitor.update(state);
              return monitor.renew();
            })
        .compose(ours -> ours.contains(false) ? failedFuture(notOurs()) : succeededFuture());
  }

  private UnavailableException notOurs() {
    return new UnavailableException(
        "Redis cannot be used: " + topology.downCause().orElse("it has another owner"));
  }

  private Future<Void> begin(int from, int to) {
    return changes
        .begin(from, to, /* ignoreSilent= */ true)
        .compose(
            outcome -> {
              begun = outcome == Outcome.BEGUN;
              return begun || outcome == Outcome.OTHER_CHANGE
                  ? succeededFuture()
                  : refuse(outcome.reason());
            });
  }

  private Future<Boolean> retryOrGiveUp(Throwable cause) {
    if (cause instanceof MisconfiguredException) {
      return failedFuture(cause);
    }
    return sinceSuccess.elapsed().compareTo(MAX_FAILING) < 0
        ? succeededFuture(false)
        : giveUp(OutageLog.describe(cause));
  }

  private <T> Future<T> giveUp(String why) {
    return failedFuture(new UnavailableException(CANNOT + why + (begun ? UNFINISHED : "")));
  }

  private static <T> Future<T> refuse(String why) {
    return failedFuture(new MisconfiguredException(CANNOT + why));
  }
}
