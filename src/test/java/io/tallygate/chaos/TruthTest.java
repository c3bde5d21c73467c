package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.chaos.Deployment.Site;
import io.tallygate.chaos.Write.Vote;
import io.tallygate.testing.CountLock;
import io.tallygate.testing.Reconciles;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Tampering;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An answer or a status is right, or says that it may not be. */
class TruthTest extends Scenarios {
  private static final Duration PROMISED_LAG = Duration.ofSeconds(2);
  private static final Duration NOTICE_LIMIT = Duration.ofSeconds(15);

  @Test
  void aDrainThatWaitsForALockHidesNoStoredWrite() throws SQLException {
    String cached = workload.prefix() + "cached";
    String unknown = workload.prefix() + "unknown";
    trial.confirm(first.client().durable(), new Vote(cached, "like", "ada", true));
    trial.confirm(first.client().durable(), workload.view());
    try (var lock = new CountLock(deployment.sql())) {
      lock.lockRows(workload.largeTarget());
      trial.confirm(first.client(), workload.view());
      lock.awaitWaiters(1);
      second.toRedis().cut();
      second.await("redis", "down");

      trial.confirm(second.client(), new Vote(cached, "like", "bo", true));
      trial.confirm(second.client(), new Vote(unknown, "like", "bo", true));

      assertThat(first.client().read(unknown).count("like")).isOne();
      Uninterruptibles.sleepUninterruptibly(PROMISED_LAG);
      assertRightOrDegraded(first.client().read(cached), 2);
    }
    trial.verify();
  }

  @Test
  void aGatewayThatCannotHearOfDirectWritesSaysSo() {
    String cached = workload.prefix() + "cached";
    trial.confirm(first.client().durable(), new Vote(cached, "like", "ada", true));
    first.cutOffFromPostgres();
    second.toRedis().cut();
    second.await("redis", "down");

    trial.confirm(second.client(), new Vote(cached, "like", "bo", true));

    Uninterruptibles.sleepUninterruptibly(PROMISED_LAG);
    assertRightOrDegraded(first.client().read(cached), 2);
    trial.verify();
  }

  @Test
  void aNewEpochSaysDegradedAndCountsEachChangeOnceUntilTheOldBacklogIsStored()
      throws SQLException {
    int likes = Workload.MEMBERS_OF_A_LARGE_TARGET + 1;
    try (var lock = new CountLock(deployment.sql())) {
      lock.lockRows(workload.largeTarget());
      trial.confirm(first.client(), workload.like());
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
    trial.verify();
  }

  @Test
  void aRedisThatCallersCannotUseStillShowsItsBacklogAndItsSilentGateway() throws SQLException {
    Sql sql = deployment.sql();
    String age = "UPDATE tallygate.gateways SET seen_at = seen_at - interval '1 minute'";
    sql.run("DELETE FROM tallygate.gateways");
    trial.confirm(first.client().durable(), workload.view());
    try (var lock = new CountLock(sql)) {
      lock.lockRows(workload.largeTarget());
      trial.confirm(first.client(), workload.view());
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
    trial.verify();
  }

  @Test
  void aRefusedWriteThatReachesRedisLateIsNotStored() {
    Sql sql = deployment.sql();
    String target = "late-refusal";
    first.client().durable().react(target, "like", "ada");
    Tampering.refuseBannedUsers(sql);
    try {
      first.toRedis().hold();
      assertThat(first.client().durable().react(target, "like", "banned").code())
          .isEqualTo("refused");
    } finally {
      Tampering.acceptBannedUsers(sql);
    }

    long entries = entriesAdded();
    first.toRedis().release();
    Waiting.until("the late script has run", NOTICE_LIMIT, () -> entriesAdded() > entries);

    trial.verify();
    assertThat(sql.count("post", target, "like")).isOne();
    assertThat(second.client().read(target, "banned").mine()).isEmpty();
  }

  @Test
  void aFastClockKeepsItsOrderWithoutPostgres() {
    String target = "fast-without-postgres";
    Instant liked = Instant.now().plusSeconds(300);
    first.client().durable().react(target, "like", "bo");
    deployment.sites().forEach(Site::cutOffFromPostgres);

    first.client().withQuery("at", liked).react(target, "like", "ada");
    first.client().withQuery("at", liked.plusSeconds(2)).unreact(target, "like", "ada");

    assertThat(first.client().withQuery("at", liked).react(target, "like", "ada").mine()).isEmpty();
    trial.verify();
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
    assertThat(Reconciles.awaitDone(first.client(), job).getLong("unreachablePartitions")).isOne();
    redis().restartFromSave();

    Waiting.until(
        "the old copy is gone",
        NOTICE_LIMIT,
        () -> redis().command("KEYS", "*:" + target).isEmpty());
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
