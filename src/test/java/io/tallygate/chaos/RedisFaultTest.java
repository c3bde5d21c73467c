package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Write.Vote;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A single Redis dies, forgets, stalls and fills up. */
class RedisFaultTest extends Scenarios {
  @Override
  @AfterEach
  void endFaults() {
    deployment.redis().heal();
    limitMemory(0, "noeviction");
    super.endFaults();
  }

  @Test
  void writesGoOnWhileRedisIsDeadAndAfterItReturnsEmpty() {
    trial.startTraffic();

    redis().kill();
    trial.awaitProgress();
    assertThat(isDegraded(readLarge(first))).isTrue();
    redis().restartEmpty();

    trial.verify();
    assertThat(trial.longestPause()).isLessThan(FALLBACK_LIMIT);
  }

  @Test
  void olderCopyOfRedisIsNeverShown() {
    trial.burst(first.client());
    trial.awaitDrained();
    redis().save();
    trial.confirm(first.client(), workload.view());
    trial.burst(first.client());
    trial.verify();

    redis().restartFromSave();
    deployment.awaitEverywhere("redis", "up");

    assertThat(readLarge(second).count("view")).isEqualTo(storedViews());
    trial.verify();
  }

  @Test
  void backlogInAnOlderCopyIsNotCountedAgain() {
    writeWithoutPostgres();
    redis().save();
    deployment.heal();
    trial.startTraffic();

    redis().restartFromSave();

    trial.verify();
  }

  @Test
  void onlyBacklogSurvivesTheLossOfRedis() {
    writeWithoutPostgres();

    redis().restartEmpty();

    trial.verify();
  }

  @Test
  void writesGoOnWhileRedisIsFrozenAndItsLateScriptsChangeNothing() {
    trial.startTraffic();

    redis().freeze();
    deployment.awaitEverywhere("redis", "down");
    trial.awaitProgress();
    redis().thaw();

    trial.verify();
    assertThat(trial.longestPause()).isLessThan(FALLBACK_LIMIT);
  }

  @Test
  void likeThatReachesRedisLateDoesNotUndoItsRemoval() {
    Vote like = workload.like();
    first.client().read(like.target(), like.user());
    first.toRedis().hold();
    trial.confirm(first.client(), like);
    trial.confirm(second.client().durable(), new Vote(like.target(), "like", like.user(), false));

    first.toRedis().release();

    trial.verify();
  }

  @Test
  void additionWhoseReplyIsLostCountsOnce() {
    first.toRedis().holdReplies();

    trial.confirm(first.client(), workload.view());
    first.toRedis().cut();

    trial.verify();
    assertThat(storedViews()).isOne();
  }

  @Test
  void flushesLoseNothing() {
    trial.startTraffic();

    for (int i = 0; i < 4; i++) {
      redis().command("FLUSHALL");
      trial.awaitProgress();
    }

    trial.verify();
  }

  @Test
  void flushedScriptsGoUnnoticed() {
    redis().command("SCRIPT", "FLUSH");
    assertThat(isDegraded(readLarge(first))).isFalse();
    trial.startTraffic();

    redis().command("SCRIPT", "FLUSH");

    trial.verify();
    assertThat(workload.history().count(Fate.UNKNOWN)).isZero();
  }

  @Test
  void writesGoOnWhileRedisIsOutOfMemory() {
    trial.startTraffic();

    limitMemory(1, "noeviction");
    deployment.awaitEverywhere("redis", "down");
    trial.awaitProgress();
    limitMemory(0, "noeviction");

    trial.verify();
    assertThat(workload.history().count(Fate.UNKNOWN)).isZero();
  }

  @Test
  void evictionUnderTrafficLosesNothing() {
    trial.startTraffic();
    long goal = info("evicted_keys") + 500;
    var filler = new byte[100_000];

    limitMemory(info("used_memory") + 8_000_000, "volatile-lru");
    for (int i = 0; i < 5000 && info("evicted_keys") < goal; i++) {
      redis().command("SET", "filler-" + i, filler, "EX", 10);
    }
    trial.awaitProgress();

    assertThat(info("evicted_keys")).isGreaterThanOrEqualTo(goal);
    trial.verify();
  }

  @Test
  void evictionSparesTargetsThatPostgresLacks() {
    String clean = workload.prefix() + "clean";
    first.client().read(clean);
    writeWithoutPostgres();
    long views = readLarge(first).count("view");

    limitMemory(1, "volatile-lru");
    Waiting.until(
        "all that can go is evicted",
        FALLBACK_LIMIT,
        () -> redis().command("INFO", "keyspace").contains("expires=0,"));
    limitMemory(0, "volatile-lru");
    second.await("redis", "up");

    Waiting.until("the target is served", FALLBACK_LIMIT, () -> readLarge(second).status() == 200);
    assertThat(readLarge(second).count("view")).isEqualTo(views);
    assertUnavailable(second.client().read(clean));
    trial.verify();
  }

  @Test
  void gatewayCutOffFromRedisDoesNotLeaveTheOtherStale() {
    first.toRedis().cut();
    first.await("redis", "down");

    trial.confirm(first.client(), workload.view());

    Waiting.until(
        "the other shows it", Duration.ofSeconds(10), () -> readLarge(second).count("view") == 1);
    assertThat(isDegraded(readLarge(second))).isFalse();
    trial.verify();
  }

  @Test
  void gatewaysOnDifferentPathsAgreeAfterwards() {
    trial.startTraffic();

    first.toRedis().cut();
    first.await("redis", "down");
    trial.awaitProgress();
    trial.awaitProgress();

    trial.verify();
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
