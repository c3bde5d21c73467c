package io.tallygate.platform.postgres;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Runs the owner's check of the schema: strictly at the start, and leniently at a reconnection. */
final class SchemaCheck {
  private static final Duration WAIT_LIMIT = Duration.ofSeconds(2);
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
   * A failover may have lost what the check recorded. This waits only briefly and never fails,
   * because a gateway that has served is better off serving. A check that fails is logged, and
   * repeated for as long as the pool is in use.
   */
  Future<Void> repeat(Pool pool, BooleanSupplier inUse) {
    return Deadline.within(WAIT_LIMIT, attempt(pool, inUse)).otherwiseEmpty();
  }

  private Future<Void> attempt(Pool pool, BooleanSupplier inUse) {
    return run(pool)
        .onSuccess(passed -> failing.ended())
        .onFailure(failing::began)
        .onFailure(cause -> retryLater(pool, inUse));
  }

  private void retryLater(Pool pool, BooleanSupplier inUse) {
    vertx.setTimer(
        RETRY_INTERVAL.toMillis(),
        timer -> {
          if (inUse.getAsBoolean()) {
            attempt(pool, inUse);
          }
        });
  }
}
