package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.OwningDatabaseClient;
import io.tallygate.counters.cache.OwningDatabaseClient.Owner;
import io.tallygate.counters.store.DatabaseIdentity;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Claims one partition for this gateway's database, or keeps this gateway away from it.
 *
 * <p>A cache must not be shown over another database, nor its backlog stored into one. But a
 * database that was restored, or failed over, must get the backlog. Such a database looks just like
 * a copy that runs beside its original. What tells them apart is whether the original's gateways
 * still send heartbeats. Heartbeats raise a counter, so no clocks have to agree.
 *
 * <p>Confined to one context.
 */
final class OwningDatabaseMonitor {

  private static final Logger log = LoggerFactory.getLogger(OwningDatabaseMonitor.class);
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofMillis(500);

  /** An owner that stays silent for this long, while Redis answers us, has no gateway left. */
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(5);

  /** After a restart of our database, another of its gateways may notice the new instance first. */
  private static final Duration TIME_TO_NOTICE = Duration.ofSeconds(3);

  private final Partition partition;
  private final OwningDatabaseClient owners;
  private final RedisTopology topology;
  private final Stopwatch silence = Stopwatch.createUnstarted();
  private final Stopwatch sinceLost = Stopwatch.createUnstarted();
  private @Nullable StoredPartitionState status;
  private @Nullable Owner lastSeen;
  private String lastOwnedAs = "";

  OwningDatabaseMonitor(Partition partition, OwningDatabaseClient owners, RedisTopology topology) {
    this.partition = partition;
    this.owners = owners;
    this.topology = topology;
  }

  Partition partition() {
    return partition;
  }

  void update(StoredPartitionState latest) {
    status = latest;
  }

  Future<Duration> step() {
    return renew().otherwiseEmpty().map(HEARTBEAT_INTERVAL);
  }

  /** Sends a heartbeat, or takes the partition over if it may. Returns whether it is now ours. */
  Future<Boolean> renew() {
    StoredPartitionState known = status;
    if (known == null) {
      return succeededFuture(false);
    }
    return owners
        .heartbeat(partition)
        .compose(ours -> ours ? succeededFuture(true) : tryTakeOver(known))
        .onSuccess(
            ours -> {
              if (ours) {
                noteOwned(known.database());
              }
            })
        .onFailure(unreachable -> lastSeen = null);
  }

  Future<?> leave() {
    return owners.leave(partition);
  }

  private void noteOwned(DatabaseIdentity database) {
    lastOwnedAs = database.name();
    lastSeen = null;
    sinceLost.reset();
    topology.setOwned(partition);
  }

  private Future<Boolean> tryTakeOver(StoredPartitionState ours) {
    return owners.read(partition).compose(owner -> tryTakeOver(owner, ours));
  }

  private Future<Boolean> tryTakeOver(Owner owner, StoredPartitionState ours) {
    if (!owner.equals(lastSeen)) {
      lastSeen = owner;
      silence.reset().start();
    }
    String objection = objection(owner, ours);
    if (objection != null) {
      if (!mayBeOurNextInstance(owner, ours.database())) {
        topology.setForeign(partition, objection);
      }
      return succeededFuture(false);
    }
    log.debug("Taking partition {} over from '{}'", partition.index(), owner.database());
    return owners.takeOver(partition, owner);
  }

  /** Waiting here only avoids a false alarm. The scripts reject this gateway either way. */
  private boolean mayBeOurNextInstance(Owner owner, DatabaseIdentity database) {
    if (!sinceLost.isRunning()) {
      sinceLost.start();
    }
    return !lastOwnedAs.isEmpty()
        && database.isSameDeploymentAs(owner.database())
        && sinceLost.elapsed().compareTo(TIME_TO_NOTICE) < 0;
  }

  /** Returns why this gateway may not take the partition, or null if it may. */
  private @Nullable String objection(Owner owner, StoredPartitionState ours) {
    DatabaseIdentity database = ours.database();
    if (owner.database().isEmpty() && owner.epoch() != 0) {
      return isOursFromOldGateways(owner, ours)
          ? null
          : belongsTo("another database, whose gateways run version 0.1");
    }
    if (owner.database().isEmpty()) {
      // Redis is new, or has lost the partition's state.
      boolean wasOurs = !lastOwnedAs.isEmpty() && !topology.isForeign(partition);
      return wasOurs || isAbandoned(owner) ? null : belongsTo("another database");
    }
    if (!database.isSameDeploymentAs(owner.database())) {
      if (owner.hasBacklog()) {
        return belongsTo("another database, and holds writes for it");
      }
      return isAbandoned(owner) ? null : belongsTo("another database");
    }
    // If we served under that name ourselves, our own database has restarted or failed over.
    boolean isOurs =
        owner.database().equals(lastOwnedAs) || owner.database().equals(database.name());
    return isOurs || isAbandoned(owner)
        ? null
        : belongsTo("another copy of this database, whose gateways may still run");
  }

  /** Version 0.1 records no owner. A copy has its original's epoch, but not its gateways. */
  private static boolean isOursFromOldGateways(Owner owner, StoredPartitionState ours) {
    boolean sameEpoch = owner.epoch() == ours.epoch();
    return owner.hasGateways()
        ? sameEpoch && ours.hasOldGateways()
        : sameEpoch || !owner.hasBacklog();
  }

  /**
   * A gateway that has been turned away before always waits for the silence, so that it does not
   * get in ahead of the owner when Redis comes back empty.
   */
  private boolean isAbandoned(Owner owner) {
    return (!owner.hasGateways() && !topology.isForeign(partition))
        || silence.elapsed().compareTo(HEARTBEAT_TIMEOUT) >= 0;
  }

  private static String belongsTo(String whom) {
    return "it belongs to "
        + whom
        + ". Give each database its own Redis, or its own database number there";
  }
}
