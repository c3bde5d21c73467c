package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.ChangeStream;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.vertx.core.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens a new epoch for a partition whose Redis may have lost data: Redis proposes it, PostgreSQL
 * records it, Redis opens it. Any number of gateways may try at once.
 */
final class EpochOpener {
  private static final Logger log = LoggerFactory.getLogger(EpochOpener.class);

  private final Partition partition;
  private final ChangeStream stream;
  private final EpochStore epochs;
  private final OwningDatabaseMonitor ownership;
  private final Runnable onOpened;

  /** Every epoch up to this one is fenced, which means that it must not be used again. */
  private final AtomicLong fenced = new AtomicLong();

  private volatile long current;

  EpochOpener(
      Partition partition,
      ChangeStream stream,
      EpochStore epochs,
      OwningDatabaseMonitor ownership,
      Runnable onOpened) {
    this.partition = partition;
    this.stream = stream;
    this.epochs = epochs;
    this.ownership = ownership;
    this.onOpened = onOpened;
  }

  void sawOpen(long epoch) {
    current = epoch;
  }

  void fence(long epoch) {
    fenced.accumulateAndGet(epoch, Math::max);
  }

  /**
   * Ends the epoch, as a script that failed midway may have left bad data. Safe from any thread.
   */
  void fenceIfScriptError(Throwable failure) {
    long epoch = current;
    if (RedisClient.isScriptError(failure) && fenced.getAndAccumulate(epoch, Math::max) < epoch) {
      String cause = OutageLog.describe(failure);
      log.warn("Partition {} starts afresh, because a script failed: {}", partition.index(), cause);
    }
  }

  boolean isDue() {
    return current <= fenced.get();
  }

  /** Returns false if the partition belongs to another database. */
  Future<Boolean> run() {
    return ownership
        .renew()
        .compose(ours -> ours ? stream.propose(partition, fenced.get()) : succeededFuture(0L))
        .compose(epoch -> epoch == 0 ? succeededFuture(false) : claimAndOpen(epoch).map(true));
  }

  private Future<?> claimAndOpen(long epoch) {
    return epochs.claim(partition, epoch).compose(claim -> open(epoch, claim));
  }

  private Future<?> open(long epoch, EpochStore.Claim claim) {
    if (!claim.granted()) {
      fence(claim.latest());
      return succeededFuture();
    }
    log.debug("Partition {} is in epoch {}", partition.index(), epoch);
    return stream
        .open(partition, epoch)
        .onSuccess(
            opened -> {
              current = epoch;
              if (opened) {
                onOpened.run();
              }
            });
  }
}
