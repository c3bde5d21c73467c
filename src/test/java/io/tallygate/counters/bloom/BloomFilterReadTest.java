package io.tallygate.counters.bloom;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.REDIS;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A gateway's copy of a Bloom filter saves readers a lookup, and never hides a reaction. */
@Tag("slow")
class BloomFilterReadTest {
  private static final int FANS = 200;
  private static final int STRANGERS_IN_A_ROW = 40;
  private static final AtomicInteger strangers = new AtomicInteger();

  /** Marks a target as a build of twice the size does. The scale is the header's byte 31. */
  private static final String BEGIN_LARGER_FILTER =
      """
      local header = redis.call('HGET', KEYS[1], '')
      local scale = struct.pack('b', -1 - header:byte(31))
      redis.call('HSET', KEYS[1], '', header:sub(1, 30) .. scale .. header:sub(32))
      return 'OK'
      """;

  @Test
  void strangersCostNeitherALookupNorARecord() {
    storeAndCopy("copied");
    String key = StoreBackdoor.cachedKeys(REDIS, "copied").get(0);
    long fields = REDIS.number("HLEN", key);

    // The hashes are fixed, but which strangers come here depends on the order of the tests.
    assertThat(lookupsOfStrangers(FIRST, "copied", 300)).isLessThanOrEqualTo(3);
    assertThat(REDIS.number("HLEN", key) - fields).isLessThanOrEqualTo(3);
    assertThat(FIRST.read("copied", BulkLikes.fan(7)).mine()).containsExactly("like");
  }

  @Test
  void aCopyServesWhileTheFilterIsRebuilt() {
    storeAndCopy("rebuilt");
    String key = StoreBackdoor.cachedKeys(REDIS, "rebuilt").get(0);
    SECOND.react("rebuilt", "like", "newcomer");
    REDIS.text("EVAL", BEGIN_LARGER_FILTER, 1, key);

    assertThat(lookupsOfStrangers(FIRST, "rebuilt", STRANGERS_IN_A_ROW)).isLessThanOrEqualTo(1);
    assertThat(FIRST.read("rebuilt", "newcomer").mine()).containsExactly("like");
    assertThat(FIRST.read("rebuilt", BulkLikes.fan(7)).mine()).containsExactly("like");
  }

  @Test
  void aLikeThroughAnotherGatewayIsSeenAtOnce() {
    storeAndCopy("joined");
    SECOND.react("joined", "like", "newcomer");
    assertThat(FIRST.read("joined", "newcomer").mine()).containsExactly("like");
  }

  @Test
  void aCopyIsNotUsedOnceTheRecordsOfLaterMembersAreGone() {
    storeAndCopy("reloaded");
    SECOND.react("reloaded", "like", "newcomer");
    evict("reloaded");
    awaitFilter(SECOND, "reloaded");
    assertThat(FIRST.read("reloaded", "newcomer").mine()).containsExactly("like");
  }

  @Test
  void aLikeThatBypassedRedisIsSeenOnceItsInvalidationIsApplied() {
    storeAndCopy("bypassed");
    try (var withoutRedis =
        GatewayProcess.of(AllKindsFixture.SQL.url(), null).config(AllKindsFixture.CONFIG).start()) {
      withoutRedis.client().react("bypassed", "like", "newcomer");
    }
    StoreBackdoor.awaitInvalidations(AllKindsFixture.SQL);
    awaitFilter(SECOND, "bypassed");
    assertThat(FIRST.read("bypassed", "newcomer").mine()).containsExactly("like");
  }

  @Test
  void aFilterThatWasEvictedBeforeItWasCopiedTreatsNobodyAsNew() {
    storeAndCopy("evicted");
    REDIS.list("KEYS", "tallygate:*}:s:*:evicted").forEach(key -> REDIS.text("DEL", key));
    assertThat(SECOND.read("evicted", BulkLikes.fan(7)).mine()).containsExactly("like");
    awaitFilter(SECOND, "evicted");
  }

  @Test
  void feedsAreExactAtEverySizeWhileFiltersAreBuilt() {
    List<Integer> sizes = List.of(1, 32, 33, 64, 300, 5000, 5001, 11_000);
    List<String> ids = sizes.stream().map(size -> "sized-" + size).toList();
    sizes.forEach(size -> BulkLikes.byFans(FIRST, "sized-" + size, 0, size));
    evict("sized-*");

    Concurrently.run(
        4,
        reader -> {
          var random = new Random(reader);
          for (int i = 0; i < 300; i++) {
            int fan = (int) Math.pow(40_000, random.nextDouble()) - 1;
            assertThat(AllKindsFixture.either(reader).feed(ids, BulkLikes.fan(fan)).items())
                .as("fan %d", fan)
                .map(BloomFilterReadTest::isLiked)
                .isEqualTo(sizes.stream().map(size -> fan < size).toList());
          }
          return reader;
        });

    ids.forEach(id -> awaitFilter(FIRST, id));
    for (int fan : List.of(4998, 4999, 5000, 5001, 9999, 10_000, 10_999, 11_000)) {
      assertThat(FIRST.feed(ids, BulkLikes.fan(fan)).items())
          .map(BloomFilterReadTest::isLiked)
          .isEqualTo(sizes.stream().map(size -> fan < size).toList());
    }
  }

  @Test
  void aTargetWithManyRecordsIsNotScannedForEachReader() {
    BulkLikes.byFans(FIRST, "hashed", 0, 32);
    String key = StoreBackdoor.cachedKeys(REDIS, "hashed").get(0);
    assertThat(REDIS.text("OBJECT", "ENCODING", key)).isEqualTo("listpack");

    BulkLikes.byFans(FIRST, "hashed", 32, 33);
    assertThat(REDIS.text("OBJECT", "ENCODING", key)).isEqualTo("hashtable");
    assertThat(FIRST.read("hashed").count("like")).isEqualTo(33);
  }

  private static boolean isLiked(JsonObject target) {
    return target.getJsonArray("mine").contains("like");
  }

  /** Leaves the target partly cached, with a filter of which the first gateway has a copy. */
  private static void storeAndCopy(String id) {
    BulkLikes.byFans(FIRST, id, 0, FANS);
    evict(id);
    awaitFilter(FIRST, id);
  }

  private static void evict(String id) {
    FIRST.awaitDrained();
    StoreBackdoor.evict(REDIS, id);
    assertThat(StoreBackdoor.cachedKeys(REDIS, id)).isEmpty();
  }

  private static void awaitFilter(Client client, String id) {
    Waiting.until(
        "strangers need no lookup",
        Duration.ofSeconds(30),
        () -> lookupsOfStrangers(client, id, STRANGERS_IN_A_ROW) == 0);
  }

  private static double lookupsOfStrangers(Client client, String id, int count) {
    double before = lookups(client);
    IntStream.range(0, count)
        .mapToObj(n -> client.read(id, "stranger-" + strangers.incrementAndGet()))
        .forEach(reply -> assertThat(reply.mine()).isEmpty());
    return lookups(client) - before;
  }

  private static double lookups(Client client) {
    return MetricsScrape.of(client).sum("tallygate_cache_misses_total");
  }
}
