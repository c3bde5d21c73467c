package io.tallygate.limits;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.tallygate.redis.Topology;
import io.tallygate.settings.Limits;
import io.tallygate.settings.Settings;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Allowances large enough for credit, at two gateways' limiters on one Redis. */
class CreditTest {
  private static final int SIZE = 1000;
  private static final Duration PER_WRITE = Duration.ofHours(1).dividedBy(SIZE);

  private final TestRedis redis = TestRedis.start();
  private final Vertx vertx = Vertx.vertx();
  private final Context context = vertx.getOrCreateContext();
  private final Stopwatch clock = Stopwatch.createUnstarted();
  private Limiter first;
  private Limiter second;

  @BeforeEach
  void connect() throws TimeoutException {
    first = newGateway();
    second = newGateway();
    clock.start();
  }

  @AfterEach
  void close() throws TimeoutException {
    vertx.close().await(30, SECONDS);
    redis.close();
  }

  @Test
  void aWriteOnCreditIsChargedSoonAfter() throws TimeoutException {
    assertThat(spend(first, 1).writes()).isEqualTo(1);

    Waiting.until(
        "it is charged", Duration.ofSeconds(20), () -> !redis.command("KEYS", "*:ada").isEmpty());
    assertThat(spend(second, SIZE).writes()).isEqualTo(SIZE - 1);
  }

  @Test
  void loneWritesAtBothGatewaysGetExactlyTheAllowance() throws TimeoutException {
    int granted = 0;
    for (int n = 0; n < SIZE + 50; n++) {
      granted += spend(n % 2 == 0 ? first : second, 1).writes();
    }

    assertThat(granted).isBetween(SIZE, SIZE + refilled());
  }

  @Test
  void aSpentAllowanceIsPassedOnlyByOneCreditWhichBecomesADebt() throws TimeoutException {
    assertThat(spend(first, SIZE).writes()).isEqualTo(SIZE);

    int granted = trickle(first) + trickle(second);

    assertThat(granted).isBetween(1, Credit.MAX_OWED + refilled());
    assertThat(spend(first, 1).untilMore().plus(clock.elapsed()))
        .isGreaterThan(PER_WRITE.multipliedBy(granted));
  }

  @Test
  void creditEndsWhileRedisIsAway() throws TimeoutException {
    redis.kill();

    int granted = trickle(first) + spend(first, SIZE).writes() + trickle(first);

    assertThat(granted).isBetween(SIZE, SIZE + Credit.MAX_OWED + refilled());
  }

  /** Tries more lone writes than a credit covers, and returns how many were granted. */
  private int trickle(Limiter limiter) throws TimeoutException {
    int granted = 0;
    for (int n = 0; n < 3 * Credit.MAX_OWED; n++) {
      granted += spend(limiter, 1).writes();
    }
    return granted;
  }

  private int refilled() {
    return (int) clock.elapsed().dividedBy(PER_WRITE);
  }

  private Grant spend(Limiter limiter, int writes) throws TimeoutException {
    return onLoop(() -> limiter.spend("ada", "", writes));
  }

  private Limiter newGateway() throws TimeoutException {
    var settings = Settings.load(Map.of("TALLYGATE_REDIS_URL", redis.url())).redis();
    return onLoop(
        () -> {
          var topology = new Topology(vertx, settings, 1);
          return topology
              .start()
              .map(up -> Limiter.family(new Limits(SIZE, 0), topology).apply(context));
        });
  }

  private <T> T onLoop(Supplier<Future<T>> work) throws TimeoutException {
    Promise<T> result = Promise.promise();
    context.runOnContext(ignored -> work.get().onComplete(result));
    return result.future().await(30, SECONDS);
  }
}
