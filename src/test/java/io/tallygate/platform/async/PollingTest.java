package io.tallygate.platform.async;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.junit5.RunTestOnContext;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each test runs on an event loop, as callers do. */
@ExtendWith(VertxExtension.class)
class PollingTest {
  @RegisterExtension final RunTestOnContext eventLoop = new RunTestOnContext();

  private int reads;

  @Test
  void pollingEndsWithTheFirstFinalValue(VertxTestContext test) {
    Polling.every(
            eventLoop.vertx(), Duration.ZERO, () -> succeededFuture(++reads), read -> read >= 3)
        .onComplete(
            test.succeeding(
                last -> {
                  assertThat(last).isEqualTo(3);
                  test.completeNow();
                }));
  }

  @Test
  void aConditionThatNeverHoldsEndsAsFalse(VertxTestContext test) {
    Polling.until(eventLoop.vertx(), Duration.ofMillis(10), () -> succeededFuture(false))
        .onComplete(
            test.succeeding(
                met -> {
                  assertThat(met).isFalse();
                  test.completeNow();
                }));
  }

  @Test
  void aFailedReadEndsThePolling(VertxTestContext test) {
    var fault = new IllegalStateException();

    Polling.until(
            eventLoop.vertx(),
            Duration.ofHours(1),
            () -> ++reads < 2 ? succeededFuture(false) : failedFuture(fault))
        .onComplete(
            test.failing(
                cause -> {
                  assertThat(cause).isSameAs(fault);
                  test.completeNow();
                }));
  }
}
