package io.tallygate.counters.drain;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.counters.cache.Watermarks;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrainBatchPolicyTest {
  private static final Duration QUICKLY = Duration.ofMillis(30);

  private final DrainBatchPolicy policy = new DrainBatchPolicy(() -> Integer.MAX_VALUE);
  private final int usualSize = policy.batchSize();

  @Test
  void aRushGathersALargerBatchUntilItStopsGrowing() {
    policy.delayAfter(3000, 0, QUICKLY);

    assertThat(policy.batchSize()).isGreaterThan(usualSize);
    assertThat(policy.isGathering()).isTrue();
    policy.isReady(watermarks(7, 100));
    assertThat(policy.isReady(watermarks(7, 100))).isTrue();
    assertThat(policy.isGathering()).isFalse();
  }

  @Test
  void aFullBatchIsReady() {
    policy.delayAfter(3000, 0, QUICKLY);

    assertThat(policy.isReady(watermarks(7, policy.batchSize()))).isTrue();
  }

  @Test
  void aDurableWriteWaitsForNoGathering() {
    policy.delayAfter(3000, 0, QUICKLY);

    policy.hurry();

    assertThat(policy.isGathering()).isFalse();
  }

  @Test
  void aBatchThatFillsATransactionIsFollowedAtOnce() {
    var limited = new DrainBatchPolicy(() -> 100);

    assertThat(limited.batchSize()).isEqualTo(100);
    assertThat(limited.delayAfter(100, 0, QUICKLY)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"500, 0, 5", "0, 2000, 30", "3000, 0, 900"})
  void fewChangesOrASlowDatabaseKeepBatchesSmall(int changes, int invalidations, int millis) {
    assertThat(policy.delayAfter(changes, invalidations, Duration.ofMillis(millis)))
        .isEqualTo(DrainBatchPolicy.LINGER);
    assertThat(policy.batchSize()).isEqualTo(usualSize);
    assertThat(policy.isGathering()).isFalse();
  }

  private static Watermarks watermarks(long last, long backlog) {
    return new Watermarks(1, last, 0, 0, backlog, false);
  }
}
