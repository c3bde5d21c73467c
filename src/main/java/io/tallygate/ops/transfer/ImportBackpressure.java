package io.tallygate.ops.transfer;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;

/**
 * Slows an import down while too many of its invalidations are pending. So gateways show each batch
 * soon, and no epoch is abandoned for having too many invalidations.
 *
 * <p>If no gateway applies them, it waits only once, and then lets them pile up until the epochs
 * are abandoned. Confined to one context.
 */
final class ImportBackpressure {
  private static final int MAX_PENDING = 4000;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final Duration STALL_TIMEOUT = Duration.ofSeconds(3);

  /** The wait needs a limit, because others may add invalidations as fast as they are applied. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final Database database;
  private final Stopwatch sinceProgress = Stopwatch.createStarted();
  private long firstId;

  ImportBackpressure(Vertx vertx, Database database) {
    this.vertx = vertx;
    this.database = database;
  }

  Future<?> awaitCaches() {
    var waiting = Stopwatch.createStarted();
    return Polling.every(
        vertx,
        POLL_INTERVAL,
        () -> InvalidationBacklog.read(database).compose(now -> mayContinue(now, waiting)),
        ready -> ready);
  }

  private Future<Boolean> mayContinue(InvalidationBacklog now, Stopwatch waiting) {
    if (now.firstId() != firstId || now.size() <= MAX_PENDING) {
      firstId = now.firstId();
      sinceProgress.reset().start();
    }
    if (now.size() <= MAX_PENDING || waiting.elapsed().compareTo(MAX_WAIT) > 0) {
      return succeededFuture(true);
    }
    return sinceProgress.elapsed().compareTo(STALL_TIMEOUT) < 0
        ? succeededFuture(false)
        : new EpochStore(database).abandonOverdue().map(true);
  }
}
