package io.tallygate.counters.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Redis holds, for how long, and what a reply says about PostgreSQL. */
@Tag("slow")
class CacheTest {
  private static final long NO_TTL = -1;
  private static final long TTL_SECONDS = 3600;

  private static Sql sql;
  private static RedisCommands redis;
  private static GatewayProcess gateway;
  private static Client client;

  @BeforeAll
  static void start() {
    sql = new Sql(TestServers.newDatabase());
    redis = new RedisCommands(TestServers.newRedis());
    var config = "redis: { cacheTtl: %ds }".formatted(TTL_SECONDS);
    gateway = GatewayProcess.of(sql.url(), redis.url()).config(config).start();
    client = gateway.client();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @BeforeEach
  void drain() {
    client.awaitDrained();
  }

  @Test
  void aTargetCanExpireOnlyWhileAllOfItIsStored() throws SQLException {
    client.durable().add("fleeting", "view", 1);
    assertCanExpire("fleeting");

    try (var lock = StoreBackdoor.blockWrites(sql)) {
      client.react("fleeting", "like", "ada");
      lock.awaitWaiter();
      assertThat(ttls("fleeting")).containsOnly(NO_TTL);

      assertThat(client.unreact("fleeting", "like", "ada").count("like")).isZero();
      assertThat(ttls("fleeting")).containsOnly(NO_TTL);
      assertThat(client.status().body().getLong("backlog")).isEqualTo(2);
    }

    client.awaitDrained();
    assertCanExpire("fleeting");
  }

  @Test
  void aTargetThatDoesNotExistIsKeptForMinutesAtMost() {
    client.read("nowhere");
    assertThat(ttls("nowhere")).isNotEmpty().allMatch(ttl -> ttl > 0 && ttl <= 300);

    client.durable().react("nowhere", "like", "ada");
    assertCanExpire("nowhere");
  }

  @Test
  void theBacklogCountsNoChangeThatWasOnlySentAlongForItsLookup() throws SQLException {
    client.read("counted");
    try (var lock = StoreBackdoor.blockWrites(sql)) {
      BulkLikes.send(
          client,
          List.of(
              BulkLikes.like(client, "counted", "ada"),
              BulkLikes.like(client, "looked-up", "ada")));
      lock.awaitWaiter();
      assertThat(client.status().body().getLong("backlog")).isEqualTo(2);
    }
  }

  @Test
  void aViralTargetStaysBoundedAndStillKnowsItsUsers() {
    int fans = 120_000;
    int step = 5000;
    long bound = 60_000;
    for (int from = 0; from < fans; from += step) {
      assertThat(BulkLikes.byFans(client, "viral", from, from + step)).isEqualTo(step);
      assertThat(sizes("viral")).isNotEmpty().allMatch(size -> size < bound);
      assertThat(BulkLikes.byFans(client, "viral", from + step - 50, from + step)).isZero();
      assertThat(BulkLikes.byFans(client, "viral", from / 2, from / 2 + 50)).isZero();
    }
    client.awaitDrained();

    assertThat(sizes("viral").stream().mapToLong(size -> size).sum()).isLessThan(bound);
    assertThat(BulkLikes.byFans(client, "viral", 0, 500)).isZero();
    assertThat(client.read("viral").count("like")).isEqualTo(fans);
    assertThat(sql.count("post", "viral", "like")).isEqualTo(fans);
  }

  @Test
  void eachOfManyDurableWritesIsStoredAtItsReply() {
    var stored = "SELECT count(*) FROM tallygate.reactions WHERE id = 'kept' AND user_id = ?";

    var rows =
        Concurrently.run(
            16,
            fan -> {
              assertThat(client.durable().react("kept", "like", BulkLikes.fan(fan)).changed())
                  .isTrue();
              return sql.number(stored, BulkLikes.fan(fan));
            });

    assertThat(rows).containsOnly(1L);
  }

  @Test
  void aDurableRepeatWaitsForTheWriteThatItRepeats() throws SQLException {
    client.read("repeated");
    CompletableFuture<List<Long>> storedAtReply;
    try (var lock = StoreBackdoor.blockWrites(sql)) {
      client.add("repeated", "view", 5, "k");
      lock.awaitWaiter();
      storedAtReply =
          Concurrently.start(
              1,
              only -> {
                assertThat(client.durable().add("repeated", "view", 5, "k").changed()).isFalse();
                return sql.count("post", "repeated", "view");
              });
      Waiting.until(
          "the repeat is in Redis",
          Duration.ofSeconds(3),
          () -> storedAtReply.isDone() || client.status().body().getLong("backlog") == 2);
    }

    assertThat(storedAtReply.join()).containsExactly(5L);
  }

  private static void assertCanExpire(String id) {
    assertThat(ttls(id)).isNotEmpty().allMatch(ttl -> ttl > TTL_SECONDS / 2 && ttl <= TTL_SECONDS);
  }

  private static List<Long> ttls(String id) {
    return StoreBackdoor.cachedKeys(redis, id).stream()
        .map(key -> redis.number("TTL", key))
        .toList();
  }

  private static List<Long> sizes(String id) {
    return StoreBackdoor.cachedKeys(redis, id).stream()
        .map(key -> redis.number("HLEN", key))
        .toList();
  }
}
