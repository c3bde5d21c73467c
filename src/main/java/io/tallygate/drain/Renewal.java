package io.tallygate.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Streams;
import io.tallygate.redis.Partition;
import io.tallygate.store.Epochs;
import io.tallygate.support.Outage;
import io.vertx.core.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens a new epoch for a partition whose Redis may have lost data: Redis proposes it, PostgreSQL
 * records it, Redis opens it. Any number of gateways may try at once.
 */
final class Renewal {
  private static final Logger log = LoggerFactory.getLogger(Renewal.class);

  private final Partition partition;
  private final Streams streams;
  private final Epochs epochs;
  private final Ownership ownership;
  private final Runnable onOpened;

  /** No epoch up to this one will do. */
  private final AtomicLong distrusted = new AtomicLong();

  private volatile long current;

  Renewal(
      Partition partition, Streams streams, Epochs epochs, Ownership ownership, Runnable onOpened) {
    this.partition = partition;
    this.streams = streams;
    this.epochs = epochs;
    this.ownership = ownership;
    this.onOpened = onOpened;
  }

  void sawOpen(long epoch) {
    current = epoch;
  }

  void distrust(long epoch) {
    distrusted.accumulateAndGet(epoch, Math::max);
  }

  /** For a script that failed midway, and may have left anything behind. Safe from any thread. */
  void distrustCurrent(Throwable scriptError) {
    long epoch = current;
    if (distrusted.getAndAccumulate(epoch, Math::max) < epoch) {
      log.warn(
          "Partition {} starts afresh, because a script failed: {}",
          partition.index(),
          Outage.describe(scriptError));
    }
  }

  boolean isDue() {
    return current <= distrusted.get();
  }

  /** Returns false if the partition is not this database's. */
  Future<Boolean> run() {
    return ownership
        .renew()
        .compose(ours -> ours ? streams.propose(partition, distrusted.get()) : succeededFuture(0L))
        .compose(
            epoch ->
                epoch == 0
                    ? succeededFuture(false)
                    : epochs
                        .claim(partition.index(), epoch)
                        .compose(claim -> open(epoch, claim))
                        .map(true));
  }

  private Future<?> open(long epoch, Epochs.Claim claim) {
    if (!claim.granted()) {
      distrust(claim.latest());
      return succeededFuture();
    }
    log.debug("Partition {} is in epoch {}", partition.index(), epoch);
    return streams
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
