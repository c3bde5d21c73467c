package io.tallygate.sieve;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Likes;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Relay;
import io.tallygate.testing.Scrape;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Tampering;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A roster spares new targets their lookup, and takes no target that PostgreSQL knows for new. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RosterTest {
  private static final int STEP = 1000;

  private final TestPostgres postgres = TestPostgres.start();
  private final Sql sql = postgres.sql();
  private final TestRedis server = TestRedis.start();
  private final RedisCommands redis = new RedisCommands(server.url());
  private final Relay toRedis = Relay.to(server);
  private final GatewayProcess gateway = launch(server.url());
  private final GatewayProcess cutOff = launch(toRedis.url());
  private final Client client = gateway.awaitReady().client();
  private int newTargets;

  @BeforeAll
  void storeOldTargets() {
    writeEveryWay("old");
    client.awaitDrained();
    Tampering.awaitRepairs(sql);
    redis.text("FLUSHALL");
  }

  @AfterAll
  void stop() {
    gateway.close();
    cutOff.close();
    toRedis.close();
    server.close();
    postgres.close();
  }

  @BeforeEach
  void awaitARoster() {
    Waiting.until(
        "there is a roster",
        Duration.ofSeconds(30),
        () -> {
          likeNewTargets();
          return redis.list("KEYS", "tallygate:*}:state").stream()
                  .allMatch(key -> redis.number("HGET", key, "roster") > 0)
              && !rosters().isEmpty();
        });
  }

  @Test
  void newTargetsNeedNoLookup() {
    double before = misses(client);
    likeNewTargets();

    assertThat(misses(client) - before).isLessThan(STEP / 50.0);
  }

  @Test
  void thoseThatWereStoredBeforeItAreKnown() {
    assertKnown("old");
  }

  @Test
  void thoseThatWereWrittenSinceAreKnown() {
    writeEveryWay("recent");

    assertKnown("recent");
  }

  @Test
  void oneThatWasWrittenPastTheCacheIsKnown() {
    Client other = cutOff.awaitReady().client();
    toRedis.cut();
    assertThat(other.react("past", "like", "ada").body().getBoolean("degraded")).isTrue();
    Tampering.awaitRepairs(sql);

    assertThat(client.read("past", "ada").mine()).containsExactly("like");

    toRedis.release();
    await(other, "redis", "up");
    double before = misses(other);
    assertThat(other.read("never-written").count("like")).isZero();
    assertThat(misses(other) - before).as("lookups just after a fault").isOne();
  }

  @Test
  void aReconcileBringsOutRowsThatWereWrittenByHand() {
    client.add("copied", "view", 7);
    client.awaitDrained();
    Tampering.copyCounts(sql, "copied", "by-hand");

    assertThat(gateway.run("reconcile").exitCode()).isZero();

    assertThat(client.read("by-hand").count("view")).isEqualTo(7);
  }

  @Test
  void anEvictedRosterTakesNothingForNew() {
    rosters().forEach(key -> redis.text("DEL", key));
    writeEveryWay("unlisted");

    assertKnown("unlisted");
    assertKnown("old");
  }

  @Test
  void withoutPostgresNoTargetIsTakenForNew() {
    client.awaitDrained();
    postgres.crash();
    try {
      await(client, "postgres", "down");
      assertThat(client.read("never-seen").status()).isEqualTo(503);
    } finally {
      postgres.restart();
      await(client, "postgres", "up");
    }
  }

  private void writeEveryWay(String age) {
    client.react(age + "-liked", "like", "ada");
    client.unreact(age + "-left", "like", "ada");
    client.add(age + "-viewed", "view", 0, "used");
    client.add(age + "-stocked", "stock", 7, "delivery");
    var split =
        client.admin(
            "PUT", "/admin/targets/post/" + age + "-split/shards", JsonObject.of("shards", 4));
    assertThat(split.status()).isEqualTo(200);
    client.react(age + "-split", "like", "ada");
  }

  private void assertKnown(String age) {
    client.awaitDrained();
    Tampering.awaitRepairs(sql);
    Tampering.evict(redis, age + "-*");
    assertThat(Tampering.cachedKeys(redis, age + "-*")).isEmpty();

    assertThat(client.read(age + "-liked", "ada").mine()).containsExactly("like");
    var earlier = client.withQuery("at", Instant.now().minusSeconds(3600));
    assertThat(earlier.react(age + "-left", "like", "ada").changed()).isFalse();
    assertThat(client.add(age + "-viewed", "view", 1, "used").status()).isEqualTo(422);
    assertThat(client.read(age + "-stocked").count("stock")).isEqualTo(7);
    assertThat(client.read(age + "-split").count("like")).isOne();
  }

  private void likeNewTargets() {
    var likes =
        IntStream.range(newTargets, newTargets + STEP)
            .mapToObj(n -> Likes.like(client, "new-" + n, "ada"));
    newTargets += STEP;
    assertThat(Likes.send(client, likes.toList()))
        .allMatch(target -> target.getJsonObject("counts").getLong("like") == 1);
  }

  private static void await(Client via, String store, String state) {
    Waiting.until(
        store + " is " + state,
        Duration.ofSeconds(20),
        () -> state.equals(via.status().body().getString(store)));
  }

  private static double misses(Client via) {
    return Scrape.of(via).sum("tallygate_cache_misses_total");
  }

  private List<String> rosters() {
    return redis.list("KEYS", "tallygate:*}:roster");
  }

  private GatewayProcess launch(String redisUrl) {
    var config =
        "types: { post: { like: { kind: reaction }, view: { kind: tally }, stock: { kind: exact } } }";
    return GatewayProcess.of(postgres.url(), redisUrl).config(config).launch();
  }
}
