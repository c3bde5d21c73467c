package io.tallygate.platform.async;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.junit5.RunTestOnContext;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each test runs on an event loop, as callers do. */
@ExtendWith(VertxExtension.class)
class TimeoutsTest {
  @RegisterExtension final RunTestOnContext eventLoop = new RunTestOnContext();

  private static final Duration FOREVER = Duration.ofHours(1);

  private final Promise<String> work = Promise.promise();

  @Test
  void workThatEndsInTimeKeepsItsResult() {
    Future<String> result = Timeouts.within(FOREVER, work.future());

    work.complete("done");

    assertThat(result.result()).isEqualTo("done");
  }

  @Test
  void workThatFailsInTimeKeepsItsCause() {
    var fault = new IllegalStateException();
    Future<String> result = Timeouts.within(FOREVER, work.future());

    work.fail(fault);

    assertThat(result.cause()).isSameAs(fault);
  }

  @Test
  void aTimeoutComesOnTheCallersContextAndLeavesTheWorkRunning(VertxTestContext test) {
    Context caller = Vertx.currentContext();

    Timeouts.within(Duration.ofMillis(1), work.future())
        .onComplete(
            test.failing(
                cause -> {
                  assertThat(cause).isInstanceOf(TimeoutException.class);
                  assertThat(Vertx.currentContext()).isSameAs(caller);
                  assertThat(work.tryComplete("late")).isTrue();
                  test.completeNow();
                }));
  }

  @Test
  void aDelayOfZeroIsAllowed(VertxTestContext test) {
    Timeouts.after(eventLoop.vertx(), Duration.ZERO).onComplete(test.succeedingThenComplete());
  }
}
