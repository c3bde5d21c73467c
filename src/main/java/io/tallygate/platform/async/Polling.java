package io.tallygate.platform.async;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for a state that sends no notification, by checking it repeatedly. */
public final class Polling {
  private static final Duration MIN_DELAY = Duration.ofMillis(5);
  private static final Duration MAX_DELAY = Duration.ofMillis(40);

  private Polling() {}

  /** Checks at once, and then less and less often. Returns whether the condition came true. */
  public static Future<Boolean> until(
      Vertx vertx, Duration timeout, Supplier<Future<Boolean>> condition) {
    var waited = Stopwatch.createStarted();
    Supplier<Duration> delay =
        () -> Comparators.min(MAX_DELAY, MIN_DELAY.plus(waited.elapsed().dividedBy(20)));
    Predicate<Boolean> isFinal = met -> met || waited.elapsed().compareTo(timeout) >= 0;
    return new Poll<>(vertx, delay, condition, isFinal, Promise.promise()).run();
  }

  /** Repeats the read until its value is final, and returns that value. A failed read ends it. */
  public static <T> Future<T> every(
      Vertx vertx, Duration delay, Supplier<Future<T>> read, Predicate<T> isFinal) {
    return new Poll<>(vertx, () -> delay, read, isFinal, Promise.promise()).run();
  }

  /** Completes one promise, because a chain of futures would grow with every attempt. */
  private record Poll<T>(
      Vertx vertx,
      Supplier<Duration> delay,
      Supplier<Future<T>> read,
      Predicate<T> isFinal,
      Promise<T> result) {
    Future<T> run() {
      succeededFuture().compose(now -> read.get()).onComplete(this::onValue, result::fail);
      return result.future();
    }

    private void onValue(T value) {
      if (isFinal.test(value)) {
        result.complete(value);
      } else {
        Timeouts.after(vertx, delay.get()).onSuccess(waited -> run());
      }
    }
  }
}
