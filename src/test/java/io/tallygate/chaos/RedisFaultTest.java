package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Write.Tap;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A single Redis is killed, loses data, freezes, and runs out of memory. */
class RedisFaultTest extends FaultTestBase {
  @Override
  @AfterEach
  void endFaults() {
    deployment.redis().heal();
    limitMemory(0, "noeviction");
    super.endFaults();
  }

  @Test
  void writesGoOnWhileRedisIsDeadAndAfterItReturnsEmpty() {
    experiment.startTraffic();

    redis().kill();
    experiment.awaitProgress();
    assertThat(isDegraded(readLarge(first))).isTrue();
    redis().restartEmpty();

    experiment.verify();
    assertThat(experiment.longestPause()).isLessThan(MAX_FALLBACK_PAUSE);
  }

  @Test
  void olderCopyOfRedisIsNeverShown() {
    experiment.burst(first.client());
    experiment.awaitDrained();
    redis().save();
    experiment.confirm(first.client(), workload.view());
    experiment.burst(first.client());
    experiment.verify();

    redis().restartFromSave();
    deployment.awaitEverywhere("redis", "up");

    assertThat(readLarge(second).count("view")).isEqualTo(storedViews());
    experiment.verify();
  }

  @Test
  void backlogInAnOlderCopyIsNotCountedAgain() {
    writeWithoutPostgres();
    redis().save();
    deployment.heal();
    experiment.startTraffic();

    redis().restartFromSave();

    experiment.verify();
  }

  @Test
  void undrainedWritesSurviveTheLossOfRedis() {
    writeWithoutPostgres();

    redis().restartEmpty();

    experiment.verify();
  }

  @Test
  void writesGoOnWhileRedisIsFrozenAndItsLateScriptsChangeNothing() {
    experiment.startTraffic();

    redis().freeze();
    deployment.awaitEverywhere("redis", "down");
    experiment.awaitProgress();
    redis().thaw();

    experiment.verify();
    assertThat(experiment.longestPause()).isLessThan(MAX_FALLBACK_PAUSE);
  }

  @Test
  void likeThatReachesRedisLateDoesNotUndoItsRemoval() {
    Tap like = workload.like();
    first.client().read(like.target(), like.user());
    first.toRedis().hold();
    experiment.confirm(first.client(), like);
    experiment.confirm(
        second.client().durable(), new Tap(like.target(), "like", like.user(), false));

    first.toRedis().release();

    experiment.verify();
  }

  @Test
  void incrementWhoseReplyIsLostCountsOnce() {
    first.toRedis().holdReplies();

    experiment.confirm(first.client(), workload.view());
    first.toRedis().cut();

    experiment.verify();
    assertThat(storedViews()).isOne();
  }

  @Test
  void flushesLoseNothing() {
    experiment.startTraffic();

    for (int i = 0; i < 4; i++) {
      redis().command("FLUSHALL");
      experiment.awaitProgress();
    }

    experiment.verify();
  }

  @Test
  void flushedScriptsGoUnnoticed() {
    redis().command("SCRIPT", "FLUSH");
    assertThat(isDegraded(readLarge(first))).isFalse();
    experiment.startTraffic();

    redis().command("SCRIPT", "FLUSH");

    experiment.verify();
    assertThat(workload.history().count(ClientOutcome.UNKNOWN)).isZero();
  }

  @Test
  void writesGoOnWhileRedisIsOutOfMemory() {
    experiment.startTraffic();

    limitMemory(1, "noeviction");
    deployment.awaitEverywhere("redis", "down");
    experiment.awaitProgress();
    limitMemory(0, "noeviction");

    experiment.verify();
    assertThat(workload.history().count(ClientOutcome.UNKNOWN)).isZero();
  }

  @Test
  void evictionUnderTrafficLosesNothing() {
    experiment.startTraffic();
    long goal = info("evicted_keys") + 500;
    var filler = new byte[100_000];

    limitMemory(info("used_memory") + 8_000_000, "volatile-lru");
    for (int i = 0; i < 5000 && info("evicted_keys") < goal; i++) {
      redis().command("SET", "filler-" + i, filler, "EX", 10);
    }
    experiment.awaitProgress();

    assertThat(info("evicted_keys")).isGreaterThanOrEqualTo(goal);
    experiment.verify();
  }

  @Test
  void evictionSparesDirtyTargets() {
    String clean = workload.prefix() + "clean";
    first.client().read(clean);
    writeWithoutPostgres();
    long views = readLarge(first).count("view");

    limitMemory(1, "volatile-lru");
    Waiting.until(
        "all that can go is evicted",
        MAX_FALLBACK_PAUSE,
        () -> redis().command("INFO", "keyspace").contains("expires=0,"));
    limitMemory(0, "volatile-lru");
    second.await("redis", "up");

    Waiting.until(
        "the target is served", MAX_FALLBACK_PAUSE, () -> readLarge(second).status() == 200);
    assertThat(readLarge(second).count("view")).isEqualTo(views);
    assertUnavailable(second.client().read(clean));
    experiment.verify();
  }

  @Test
  void gatewayCutOffFromRedisDoesNotLeaveTheOtherStale() {
    first.toRedis().cut();
    first.await("redis", "down");

    experiment.confirm(first.client(), workload.view());

    Waiting.until(
        "the other shows it", Duration.ofSeconds(10), () -> readLarge(second).count("view") == 1);
    assertThat(isDegraded(readLarge(second))).isFalse();
    experiment.verify();
  }

  @Test
  void gatewaysAgreeAfterOnlyOneOfThemLostRedis() {
    experiment.startTraffic();

    first.toRedis().cut();
    first.await("redis", "down");
    experiment.awaitProgress();
    experiment.awaitProgress();

    experiment.verify();
  }

  private void limitMemory(long bytes, String policy) {
    redis().command("CONFIG", "SET", "maxmemory-policy", policy, "maxmemory", bytes);
  }

  private long info(String field) {
    var line =
        redis().command("INFO").lines().filter(each -> each.startsWith(field + ":")).findFirst();
    return Long.parseLong(line.orElseThrow().substring(field.length() + 1));
  }
}
