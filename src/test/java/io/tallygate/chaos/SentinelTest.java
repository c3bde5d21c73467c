package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.TestRedis;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Gateways follow the master that the sentinel names. */
@RunsInBackground
class SentinelTest extends FaultTestBase {
  private SentinelRedis redis;

  @Override
  Deployment deploy() {
    redis = new SentinelRedis(new RedisAccess.Open());
    return new Deployment(redis, 2, "").start();
  }

  @Test
  void gatewaysMoveToTheReplicaWhenTheMasterDies() {
    experiment.startModeratedTraffic();

    redis.failOver(TestRedis::kill);

    deployment.awaitEverywhere("redis", "up");
    experiment.verify();
    assertThat(experiment.longestPause()).isLessThan(MAX_FALLBACK_PAUSE);
  }

  @Test
  void backlogThatTheReplicaNeverGotSurvivesAFailover() {
    Node replica = redis.replica();
    replica.command("CONFIG", "SET", "masterauth", "not-the-password");
    redis.master().command("CLIENT", "KILL", "TYPE", "replica");
    writeWithoutPostgres();
    assertThat(replica.isSyncedReplica()).isFalse();

    redis.failOver(TestRedis::kill);

    replica.command("CONFIG", "SET", "masterauth", "");
    experiment.verify();
  }

  @Test
  void deposedMasterThatStillTakesWritesLosesNothing() {
    experiment.startTraffic();

    redis.switchMasters();

    assertStays("reads go on", Duration.ofSeconds(2), () -> readLarge(first).status() == 200);
    experiment.verify();
  }

  @Test
  void masterStaysInUseWhileTheSentinelIsSilent() {
    redis.silenceSentinel();

    assertStays("Redis is in use", Duration.ofMillis(2500), () -> !isDegraded(readLarge(first)));

    experiment.burst(first.client());
    experiment.verify();
  }
}
