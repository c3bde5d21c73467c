package io.tallygate.platform.postgres;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Checks the schema. A failure stops the start, but after a reconnection it is only logged. */
final class SchemaCheck {
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);
  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(5);

  private final Vertx vertx;
  private final Function<Pool, Future<?>> check;
  private final OutageLog failing = new OutageLog("The check of PostgreSQL's schema");

  SchemaCheck(Vertx vertx, Function<Pool, Future<?>> check) {
    this.vertx = vertx;
    this.check = check;
  }

  Future<Void> run(Pool pool) {
    return succeededFuture(pool).compose(open -> check.apply(open).mapEmpty());
  }

  /**
   * Runs the check again, because a failover may have lost the rows that it wrote. This waits only
   * briefly and never fails, so that the gateway gets back to serving. A failed check is logged,
   * and retried for as long as the pool is in use.
   */
  Future<Void> repeat(Pool pool, BooleanSupplier inUse) {
    return Timeouts.within(MAX_WAIT, attempt(pool, inUse)).otherwiseEmpty();
  }

  private Future<Void> attempt(Pool pool, BooleanSupplier inUse) {
    return run(pool)
        .onSuccess(passed -> failing.ended())
        .onFailure(failing::began)
        .onFailure(cause -> vertx.setTimer(RETRY_INTERVAL.toMillis(), id -> retry(pool, inUse)));
  }

  private void retry(Pool pool, BooleanSupplier inUse) {
    if (inUse.getAsBoolean()) {
      attempt(pool, inUse);
    }
  }
}
