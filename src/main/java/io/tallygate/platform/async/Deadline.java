package io.tallygate.platform.async;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.TimeoutException;

/** Bounds waits. Vert.x's clients have no time-outs of their own. */
public final class Deadline {
  private Deadline() {}

  /**
   * Fails with a {@link TimeoutException} at the limit, on the caller's context. ({@link
   * Future#timeout} picks another thread for some futures.) The work itself goes on.
   */
  public static <T> Future<T> within(Duration limit, Future<T> work) {
    if (work.isComplete()) {
      return work;
    }
    Vertx vertx = requireNonNull(Vertx.currentContext()).owner();
    Promise<T> bounded = Promise.promise();
    long timer = vertx.setTimer(limit.toMillis(), id -> bounded.tryFail(new TimeoutException()));
    work.onComplete(
        ended -> {
          if (vertx.cancelTimer(timer)) {
            bounded.handle(ended);
          }
        });
    return bounded.future();
  }

  /** Completes on the caller's context, after the delay. */
  public static Future<Void> after(Vertx vertx, Duration delay) {
    return vertx.timer(Math.max(1, delay.toMillis()));
  }
}
