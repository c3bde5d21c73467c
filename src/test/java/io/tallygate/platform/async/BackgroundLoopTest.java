package io.tallygate.platform.async;

import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.junit5.RunTestOnContext;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The steps return either no delay, or one that no test could wait for. */
@ExtendWith(VertxExtension.class)
class BackgroundLoopTest {
  @RegisterExtension final RunTestOnContext eventLoop = new RunTestOnContext();

  private static final Duration FOREVER = Duration.ofHours(1);

  private final Promise<Void> firstStarted = Promise.promise();
  private final Promise<Duration> firstResult = Promise.promise();
  private final Promise<Void> secondStarted = Promise.promise();
  private int steps;

  @Test
  void aStepWithoutADelayIsFollowedByTheNext(VertxTestContext test) {
    firstResult.complete(Duration.ZERO);

    start();

    secondStarted.future().onComplete(test.succeedingThenComplete());
  }

  @Test
  void wakingSkipsTheDelay(VertxTestContext test) {
    firstResult.complete(FOREVER);
    BackgroundLoop loop = start();

    firstStarted
        .future()
        .compose(started -> pendingTasks())
        .onComplete(
            test.succeeding(
                idle -> {
                  assertThat(steps).isEqualTo(1);
                  loop.wake();
                  secondStarted.future().onComplete(test.succeedingThenComplete());
                }));
  }

  @Test
  void wakingDuringAStepRunsOneMoreAfterIt(VertxTestContext test) {
    BackgroundLoop loop = start();

    firstStarted
        .future()
        .onSuccess(started -> loop.wake())
        .onSuccess(started -> loop.wake())
        .compose(started -> pendingTasks())
        .onSuccess(idle -> test.verify(() -> assertThat(steps).isEqualTo(1)))
        .onSuccess(idle -> firstResult.complete(FOREVER))
        .compose(idle -> secondStarted.future())
        .compose(started -> pendingTasks())
        .onComplete(
            test.succeeding(
                idle -> {
                  assertThat(steps).isEqualTo(2);
                  test.completeNow();
                }));
  }

  @Test
  void stoppingWaitsForTheCurrentStepAndRunsNoOther(VertxTestContext test) {
    BackgroundLoop loop = start();

    firstStarted
        .future()
        .compose(
            started -> {
              Future<Void> stopped = loop.stop();
              assertThat(stopped.isComplete()).isFalse();
              loop.wake();
              firstResult.complete(Duration.ZERO);
              return stopped;
            })
        .compose(stopped -> pendingTasks())
        .onComplete(
            test.succeeding(
                idle -> {
                  assertThat(steps).isEqualTo(1);
                  test.completeNow();
                }));
  }

  @Test
  void aStepThatThrowsDoesNotEndTheLoop(VertxTestContext test) {
    Supplier<Future<Duration>> step =
        () -> {
          if (++steps == 1) {
            throw new IllegalStateException("thrown by the test");
          }
          test.completeNow();
          return succeededFuture(FOREVER);
        };

    new BackgroundLoop(eventLoop.vertx().getOrCreateContext(), step).wake();
  }

  private BackgroundLoop start() {
    var loop = new BackgroundLoop(eventLoop.vertx().getOrCreateContext(), this::step);
    loop.wake();
    return loop;
  }

  private Future<Duration> step() {
    if (++steps == 1) {
      firstStarted.complete();
      return firstResult.future();
    }
    secondStarted.tryComplete();
    return succeededFuture(FOREVER);
  }

  /** Completes after the tasks that are queued on the event loop, and those that they queue. */
  private Future<Void> pendingTasks() {
    return nextTask().compose(first -> nextTask()).compose(second -> nextTask());
  }

  private Future<Void> nextTask() {
    return Future.future(ran -> eventLoop.vertx().runOnContext(ran::complete));
  }
}
