package io.tallygate.platform.async;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** Timeouts and delays for futures. Vert.x's clients have no timeouts of their own. */
public final class Timeouts {
  private Timeouts() {}

  /**
   * Fails with a {@link TimeoutException} if the work takes too long, but does not cancel it.
   * Unlike {@link Future#timeout}, this always fails on the caller's context.
   */
  public static <T> Future<T> within(Duration timeout, Future<T> work) {
    if (work.isComplete()) {
      return work;
    }
    Vertx vertx = requireNonNull(Vertx.currentContext()).owner();
    Promise<T> result = Promise.promise();
    long timer = vertx.setTimer(timeout.toMillis(), id -> result.tryFail(new TimeoutException()));
    work.onComplete(
        ended -> {
          if (vertx.cancelTimer(timer)) {
            result.handle(ended);
          }
        });
    return result.future();
  }

  /** Completes on the caller's context, after the delay. */
  public static Future<Void> after(Vertx vertx, Duration delay) {
    return vertx.timer(Math.max(1, delay.toMillis()));
  }
}
