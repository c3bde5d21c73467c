package io.tallygate.platform.async;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Supplier;

/** Waits for something that can only be looked at. */
public final class Polling {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(40);

  private Polling() {}

  /** Looks at once, and then less and less often. Returns whether it held within the limit. */
  public static Future<Boolean> until(
      Vertx vertx, Duration limit, Supplier<Future<Boolean>> condition) {
    Promise<Boolean> held = Promise.promise();
    look(vertx, limit, condition, Stopwatch.createStarted(), held);
    return held.future();
  }

  private static void look(
      Vertx vertx,
      Duration limit,
      Supplier<Future<Boolean>> condition,
      Stopwatch spent,
      Promise<Boolean> held) {
    succeededFuture()
        .compose(now -> condition.get())
        .onFailure(held::fail)
        .onSuccess(
            holds -> {
              if (holds || spent.elapsed().compareTo(limit) >= 0) {
                held.complete(holds);
                return;
              }
              Duration pause =
                  Comparators.min(
                      LONGEST_PAUSE, SHORTEST_PAUSE.plus(spent.elapsed().dividedBy(20)));
              Deadline.after(vertx, pause)
                  .onSuccess(waited -> look(vertx, limit, condition, spent, held));
            });
  }
}
