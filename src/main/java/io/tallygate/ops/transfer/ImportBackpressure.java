package io.tallygate.ops.transfer;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.store.EpochStore;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;

/**
 * Holds an import back while the caches have not caught up with it. So gateways show each batch
 * soon after it, and no cache is given up for having too much to repair.
 *
 * <p>Where no gateway repairs them, it waits once, and then lets the caches fall behind until they
 * are given up. Confined to one context.
 */
final class ImportBackpressure {
  private static final int MAX_UNREPAIRED = 4000;
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(20);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** Others may be making markers as fast as they are repaired. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final Vertx vertx;
  private final Database database;
  private final Stopwatch sinceRepair = Stopwatch.createStarted();
  private long firstId;

  ImportBackpressure(Vertx vertx, Database database) {
    this.vertx = vertx;
    this.database = database;
  }

  Future<Void> mayGoOn() {
    return look(Stopwatch.createStarted());
  }

  private Future<Void> look(Stopwatch waiting) {
    return InvalidationBacklog.in(database).compose(now -> decide(now, waiting));
  }

  private Future<Void> decide(InvalidationBacklog now, Stopwatch waiting) {
    if (now.firstId() != firstId || now.size() <= MAX_UNREPAIRED) {
      firstId = now.firstId();
      sinceRepair.reset().start();
    }
    if (now.size() <= MAX_UNREPAIRED || waiting.elapsed().compareTo(LONGEST_WAIT) > 0) {
      return succeededFuture();
    }
    return sinceRepair.elapsed().compareTo(PATIENCE) < 0
        ? Deadline.after(vertx, LOOK_INTERVAL).compose(waited -> look(waiting))
        : new EpochStore(database).abandonOverdue().mapEmpty();
  }
}
