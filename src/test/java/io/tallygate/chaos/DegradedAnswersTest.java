package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.chaos.Deployment.GatewayNode;
import io.tallygate.chaos.Write.Tap;
import io.tallygate.testing.Client;
import io.tallygate.testing.CountLock;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** During a fault, each answer and status is either correct or says that it may not be. */
class DegradedAnswersTest extends FaultTestBase {
  private static final Duration MAX_STALENESS = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  @Test
  void aDrainThatWaitsForALockHidesNoStoredWrite() throws SQLException {
    String cached = workload.prefix() + "cached";
    String unknown = workload.prefix() + "unknown";
    experiment.confirm(first.client().durable(), new Tap(cached, "like", "ada", true));
    experiment.confirm(first.client().durable(), workload.view());
    try (var lock = new CountLock(deployment.sql())) {
      lock.lockRows(workload.largeTarget());
      experiment.confirm(first.client(), workload.view());
      lock.awaitWaiters(1);
      second.toRedis().cut();
      second.await("redis", "down");

      experiment.confirm(second.client(), new Tap(cached, "like", "bo", true));
      experiment.confirm(second.client(), new Tap(unknown, "like", "bo", true));

      assertThat(first.client().read(unknown).count("like")).isOne();
      Uninterruptibles.sleepUninterruptibly(MAX_STALENESS);
      assertRightOrDegraded(first.client().read(cached), 2);
    }
    experiment.verify();
  }

  @Test
  void aDrainThatWaitsForALockDoesNotKeepAHiddenTargetOpen() throws SQLException {
    Client stranger = first.client().withType("clip").withBearer(null);
    String id = workload.prefix() + "secret";
    assertThat(stranger.read(id).status()).isEqualTo(200);
    experiment.confirm(first.client().durable(), workload.view());
    try (var lock = new CountLock(deployment.sql())) {
      lock.lockRows(workload.largeTarget());
      experiment.confirm(first.client(), workload.view());
      lock.awaitWaiters(1);
      second.toRedis().cut();
      second.await("redis", "down");

      second.client().call("PATCH", stranger.target(id) + "/metadata", "{\"state\": \"hidden\"}");

      Uninterruptibles.sleepUninterruptibly(MAX_STALENESS);
      assertThat(stranger.read(id).code()).isEqualTo("unknown_target");
      assertThat(stranger.call("GET", stranger.target(id) + "/comments").code())
          .isEqualTo("unknown_target");
    }
    experiment.verify();
  }

  @Test
  void aGatewayThatCannotReadInvalidationsAnswersDegraded() {
    String cached = workload.prefix() + "cached";
    experiment.confirm(first.client().durable(), new Tap(cached, "like", "ada", true));
    first.cutOffFromPostgres();
    second.toRedis().cut();
    second.await("redis", "down");

    experiment.confirm(second.client(), new Tap(cached, "like", "bo", true));

    Uninterruptibles.sleepUninterruptibly(MAX_STALENESS);
    assertRightOrDegraded(first.client().read(cached), 2);
    experiment.verify();
  }

  @Test
  void aNewEpochSaysDegradedAndCountsEachChangeOnceUntilTheOldBacklogIsStored()
      throws SQLException {
    int likes = Workload.MEMBERS_OF_A_LARGE_TARGET + 1;
    try (var lock = new CountLock(deployment.sql())) {
      lock.lockRows(workload.largeTarget());
      experiment.confirm(first.client(), workload.like());
      lock.awaitWaiters(1);
      redis().save();
      redis().restartFromSave();
      deployment.awaitEverywhere("redis", "up");

      assertStays(
          "the like is shown, or the answer is degraded",
          Duration.ofSeconds(3),
          () -> {
            Reply reply = readLarge(second);
            return isDegraded(reply) || reply.count("like") == likes;
          });
      assertThat(first.client().status().body().getLong("backlog")).isOne();
    }
    experiment.verify();
  }

  @Test
  void aRedisThatCallersCannotUseStillShowsItsBacklogAndItsSilentGateway() throws SQLException {
    Sql sql = deployment.sql();
    String age = "UPDATE tallygate.gateways SET seen_at = seen_at - interval '1 minute'";
    sql.run("DELETE FROM tallygate.gateways");
    experiment.confirm(first.client().durable(), workload.view());
    try (var lock = new CountLock(sql)) {
      lock.lockRows(workload.largeTarget());
      experiment.confirm(first.client(), workload.view());
      assertThat(first.client().status().body().getLong("silentGateways")).isZero();
      first.gateway().kill();
      sql.run(age);
      redis().command("CONFIG", "SET", "maxmemory", 1);
      try {
        second.await("redis", "down");
        JsonObject status = second.client().status().body();
        assertThat(List.of(status.getLong("backlog"), status.getLong("silentGateways")))
            .containsExactly(1L, 1L);
      } finally {
        redis().command("CONFIG", "SET", "maxmemory", 0);
      }
    }
    experiment.verify();
  }

  @Test
  void aRefusedWriteThatReachesRedisLateIsNotStored() {
    Sql sql = deployment.sql();
    String target = "late-refusal";
    first.client().durable().react(target, "like", "ada");
    StoreBackdoor.refuseBannedUsers(sql);
    try {
      first.toRedis().hold();
      assertThat(first.client().durable().react(target, "like", "banned").code())
          .isEqualTo("refused");
    } finally {
      StoreBackdoor.acceptBannedUsers(sql);
    }

    long entries = entriesAdded();
    first.toRedis().release();
    Waiting.until("the late script has run", TIMEOUT, () -> entriesAdded() > entries);

    experiment.verify();
    assertThat(sql.count("post", target, "like")).isOne();
    assertThat(second.client().read(target, "banned").mine()).isEmpty();
  }

  @Test
  void futureDatedTapsKeepTheirOrderWithoutPostgres() {
    String target = "fast-without-postgres";
    Instant liked = Instant.now().plusSeconds(300);
    first.client().durable().react(target, "like", "bo");
    deployment.nodes().forEach(GatewayNode::cutOffFromPostgres);

    first.client().withQuery("at", liked).react(target, "like", "ada");
    first.client().withQuery("at", liked.plusSeconds(2)).unreact(target, "like", "ada");

    assertThat(first.client().withQuery("at", liked).react(target, "like", "ada").mine()).isEmpty();
    experiment.verify();
    Waiting.until(
        "the taps are stored",
        TIMEOUT,
        () -> deployment.sql().number("SELECT count(*) FROM tallygate.early_taps") == 2);
    assertThat(second.client().durable().withQuery("at", liked).react(target, "like", "ada").mine())
        .isEmpty();
    assertThat(deployment.sql().count("post", target, "like")).isOne();
  }

  @Test
  void anEraseEndsWithoutRedisWhoseCopyIsDroppedWhenItReturns() {
    String target = "erased-without-redis";
    first.client().durable().react(target, "like", "leaver");
    redis().command("PERSIST", redis().command("KEYS", "*:" + target));
    redis().save();
    redis().kill();

    String job = first.client().admin("DELETE", "/admin/users/leaver").headers().get("Location");
    assertThat(ReconcileJobs.awaitDone(first.client(), job).getLong("unreachablePartitions"))
        .isOne();
    redis().restartFromSave();

    Waiting.until(
        "the old copy is gone", TIMEOUT, () -> redis().command("KEYS", "*:" + target).isEmpty());
    assertThat(deployment.sql().count("post", target, "like")).isZero();
  }

  private long entriesAdded() {
    List<String> info =
        redis().command("XINFO", "STREAM", redis().command("KEYS", "*:changes")).lines().toList();
    return Long.parseLong(info.get(info.indexOf("entries-added") + 1));
  }

  private static void assertRightOrDegraded(Reply reply, long likes) {
    assertThat(isDegraded(reply) || reply.count("like") == likes).as(reply.text()).isTrue();
  }
}
