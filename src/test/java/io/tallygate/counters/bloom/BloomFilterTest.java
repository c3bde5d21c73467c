package io.tallygate.counters.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.Reply;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A large, partly cached target gets a Bloom filter, which saves lookups and forgets nobody. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BloomFilterTest {
  private static final String ID = "filtered";
  private static final int OLD_FANS = 3000;
  private static final int STEP = 1000;
  private static final long BUILDING_TTL_SECONDS = 120;

  private final Client client = AllKindsFixture.FIRST;
  private int fans;

  @BeforeAll
  void storeAnOldTarget() {
    likeByNewFans(OLD_FANS);
    client.unreact(ID, "like", "leaver");
    client.add(ID, "view", 1, "used");
  }

  @BeforeEach
  void awaitAFilterAndNoCachedMembers() {
    client.awaitDrained();
    StoreBackdoor.evict(AllKindsFixture.REDIS, ID);
    filterKeys().forEach(key -> AllKindsFixture.REDIS.text("DEL", key));
    Waiting.until(
        "the target has a Bloom filter",
        Duration.ofSeconds(30),
        () -> {
          likeByNewFans(STEP);
          return filterKeys().stream()
              .anyMatch(key -> AllKindsFixture.REDIS.number("TTL", key) > BUILDING_TTL_SECONDS);
        });
  }

  @Test
  void newUsersNeedNoLookup() {
    double before = misses();

    likeByNewFans(2 * STEP);

    // A false positive sends its whole batch of 500 to PostgreSQL.
    assertThat(misses() - before).isLessThanOrEqualTo(500);
  }

  @Test
  void oldUsersRemovalsAndKeysAreStillKnown() {
    for (int fan = 0; fan < OLD_FANS; fan += 100) {
      assertThat(client.react(ID, "like", BulkLikes.fan(fan)).changed()).isFalse();
    }
    var earlier = client.withQuery("at", Instant.now().minusSeconds(3600));
    assertThat(earlier.react(ID, "like", "leaver").changed()).isFalse();
    assertThat(client.add(ID, "view", 1, "used").changed()).isFalse();
    assertThat(client.read(ID).count("like")).isEqualTo(fans);
  }

  @Test
  void anEvictedFilterTreatsNobodyAsNew() {
    filterKeys().forEach(key -> AllKindsFixture.REDIS.text("DEL", key));

    assertThat(client.react(ID, "like", BulkLikes.fan(1)).changed()).isFalse();
    assertThat(client.read(ID).count("like")).isEqualTo(fans);
  }

  @Test
  void aTargetOfAnotherTypeWithTheSameIdHasUsersOfItsOwn() {
    Reply other = client.withType("comment").react(ID, "like", BulkLikes.fan(2));

    assertThat(other.changed()).isTrue();
    assertThat(other.count("like")).isOne();
    assertThat(client.read(ID).count("like")).isEqualTo(fans);
  }

  private void likeByNewFans(int count) {
    assertThat(BulkLikes.byFans(client, ID, fans, fans + count)).isEqualTo(count);
    fans += count;
  }

  private double misses() {
    return MetricsScrape.of(client).sum("tallygate_cache_misses_total");
  }

  private static List<String> filterKeys() {
    return AllKindsFixture.REDIS.list("KEYS", "tallygate:*}:s:*:" + ID);
  }
}
