package io.tallygate.support;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Bounds waits. Vert.x's clients have no time-outs of their own. */
public final class Deadline {
  private Deadline() {}

  /** Fails with a {@link TimeoutException} at the limit. The work itself goes on. */
  public static <T> Future<T> within(Duration limit, Future<T> work) {
    return work.timeout(limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Completes on the caller's context, after the delay. */
  public static Future<Void> after(Vertx vertx, Duration delay) {
    return vertx.timer(Math.max(1, delay.toMillis()));
  }
}
