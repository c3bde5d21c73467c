package io.tallygate.api.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two gateways that share their limits, behind a proxy on loopback. */
@Tag("slow")
class RateLimitsTest {
  private static final int PER_USER = 10;
  private static final int PER_ADDRESS = 15;
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final String CONFIG =
      """
      types:
        post:
          like: { kind: reaction, write: users }
          view: { kind: tally, write: users }
      limits: { userWritesPerHour: %d, addressWritesPerMinute: %d }
      http: { trustedProxies: 127.0.0.0/8, corsOrigins: '*' }
      """;

  private static final AtomicInteger addresses = new AtomicInteger();
  private static TestRedis redis;
  private static List<GatewayProcess> gateways;

  @BeforeAll
  static void start() {
    redis = TestRedis.start();
    var database = TestServers.newDatabase();
    gateways = List.of(launch(database), launch(database));
    gateways.forEach(GatewayProcess::awaitReady);
    awaitRedis("up");
  }

  @AfterAll
  static void stop() {
    gateways.forEach(GatewayProcess::close);
    redis.close();
  }

  @Test
  void aUsersLimitHoldsAcrossGatewaysAndSparesOthers() {
    var replies =
        Concurrently.run(30, n -> user(n, "greedy", newAddress()).add("shared", "view", 1));

    assertThat(replies).filteredOn(reply -> reply.status() == 200).hasSize(PER_USER);
    assertThat(replies).filteredOn(reply -> reply.status() == 429).hasSize(30 - PER_USER);
    assertThat(user(0, "greedy", newAddress()).read("shared").count("view")).isEqualTo(PER_USER);
    assertThat(user(0, "modest", newAddress()).react("shared", "like", null).changed()).isTrue();
    assertThat(gateways.get(0).client().react("shared", "like", "greedy").changed()).isTrue();
  }

  @Test
  void aBatchAcquiresOneWriteForEachValidChangeInOrder() {
    var client = user(0, "batcher", newAddress());
    var changes = new ArrayList<>(Collections.nCopies(12, client.change("add", "batch", "view")));
    changes.add(0, client.change("add", "batch", "nothing"));

    var results = client.changes(changes).results();

    assertThat(results)
        .extracting(result -> result.getInteger("status"))
        .containsExactly(404, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 429, 429);
    assertThat(results.get(12).getJsonObject("problem").getInteger("retryAfterSeconds"))
        .isPositive();
    assertThat(client.read("batch").count("view")).isEqualTo(PER_USER);
  }

  @Test
  void aRefusalSaysWhenToRetryAndNotThatTheWriteFailed() {
    var client = user(0, "patient", newAddress());
    spend(client, PER_USER);

    var refused = client.react("spent", "like", null);

    assertThat(refused.code()).isEqualTo("rate_limited");
    assertThat(refused.text()).contains("earlier one may have succeeded");
    assertThat(retryAfter(refused)).isBetween(300, 3600 / PER_USER + 1);
  }

  @Test
  void anIpv6NetworkIsOneAddressWhoseRefusalsCostItsUsersNothing() {
    assertThat(spend(user(0, "first", "2001:db8:0:1::1"), PER_USER)).isEqualTo(PER_USER);
    var neighbour = user(1, "second", "192.0.2.1, 2001:db8:0:1:ffff::2, 127.0.0.9");

    int granted = spend(neighbour, PER_USER);

    assertThat(granted).isBetween(PER_ADDRESS - PER_USER, PER_USER - 1);
    assertThat(spend(user(0, "second", "2001:db8:0:2::1"), PER_USER)).isEqualTo(PER_USER - granted);
  }

  @Test
  void aBucketRefillsAndItsKeyExpiresOnceItIsFull() {
    var busy = newAddress();
    List<String> earlier = addressKeys();
    spend(user(0, "passing", "192.0.2.77"), 1);
    String key =
        Iterables.getOnlyElement(Sets.difference(Set.copyOf(addressKeys()), Set.copyOf(earlier)));
    spend(user(0, "early", busy), PER_USER);
    spend(user(0, "late", busy), PER_USER);
    var waiting = user(1, "last", busy);

    assertThat(key).doesNotContain("192.0.2.77");
    Waiting.until("the address refills", LIMIT, () -> spend(waiting, 1) == 1);
    Waiting.until("the state is gone", LIMIT, () -> redis.command("EXISTS", key).equals("0"));
    var userKey = redis.command("KEYS", "*limit:user:passing");
    assertThat(Long.parseLong(redis.command("TTL", userKey))).isBetween(1L, 3600L / PER_USER);
  }

  @Test
  void withRedisDownEachGatewayUsesLocalBucketsAndNothingIsCached() {
    redis.kill();
    try {
      awaitRedis("down");
      var anonymous = gateways.get(0).client().withBearer(null);

      assertThat(spend(user(0, "alone", newAddress()), 12)).isEqualTo(PER_USER);
      assertThat(user(0, "alone", newAddress()).add("spent", "view", 1).status()).isEqualTo(429);
      assertThat(spend(user(1, "alone", newAddress()), 12)).isEqualTo(PER_USER);
      for (var read : List.of(anonymous.read("spent"), anonymous.feed(List.of("spent"), null))) {
        assertThat(read.text()).contains("\"degraded\":true");
        assertThat(read.headers().get("Cache-Control")).isEqualTo("no-store");
      }
    } finally {
      redis.restartEmpty();
      awaitRedis("up");
    }
  }

  @Test
  void anyOriginIsAllowedEvenInAReplyThatACacheFetchedWithoutOne() {
    var headers = gateways.get(0).client().withBearer(null).read("open").headers();

    assertThat(headers.get("Access-Control-Allow-Origin")).isEqualTo("*");
  }

  /** Returns how many of the writes were granted. */
  private static int spend(Client client, int writes) {
    var results =
        client
            .changes(Collections.nCopies(writes, client.change("add", "spent", "view")))
            .results();
    return (int) results.stream().filter(result -> result.getInteger("status") == 200).count();
  }

  private static int retryAfter(Reply reply) {
    return Integer.parseInt(reply.headers().get("Retry-After"));
  }

  private static Client user(int gateway, String id, String forwardedFor) {
    return gateways
        .get(gateway % 2)
        .client()
        .withBearer(TokenSigner.SHARED.token(id))
        .withHeader("X-Forwarded-For", forwardedFor);
  }

  private static String newAddress() {
    return "198.51.100." + addresses.incrementAndGet();
  }

  private static GatewayProcess launch(String database) {
    return GatewayProcess.of(database, redis.url())
        .config(CONFIG.formatted(PER_USER, PER_ADDRESS))
        .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
        .launch();
  }

  private static void awaitRedis(String state) {
    for (var gateway : gateways) {
      Waiting.until(
          "Redis is " + state,
          LIMIT,
          () -> state.equals(gateway.client().status().body().getString("redis")));
    }
  }

  private static List<String> addressKeys() {
    return new RedisCommands(redis.url()).list("KEYS", "*limit:address:*");
  }
}
