package io.tallygate.api;

import static io.tallygate.testing.ModerationFixture.FIRST;
import static io.tallygate.testing.ModerationFixture.SECOND;
import static io.tallygate.testing.ModerationFixture.SQL;
import static io.tallygate.testing.ModerationFixture.as;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Client;
import io.tallygate.testing.ModerationFixture;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OncePerPeriodTest {
  @Test
  void aUserCountsOnceWhateverTheirKeyOrDelta() {
    for (Client client : ModerationFixture.withAndWithoutRedis()) {
      assertThat(as(client, "ada").add("once", "view", 1, "a").changed()).isTrue();
      assertThat(as(client, "ada").add("once", "view", 1, "b").changed()).isFalse();
      assertThat(client.withQuery("user", "ada").add("once", "view", 7).changed()).isFalse();
      assertThat(as(client, "ada").add("once-more", "view", 1).changed()).isTrue();
      assertThat(client.add("once", "view", 10).count("view")).isEqualTo(11);
      assertThat(client.add("once", "view", 10).count("view")).isEqualTo(21);
    }
  }

  @Test
  void aViewIsRememberedWhenRedisForgets() {
    as(FIRST, "ada").durable().add("forgotten", "view", 1);
    FIRST.awaitDrained();
    StoreBackdoor.evict(ModerationFixture.REDIS, "forgotten");

    assertThat(as(SECOND, "ada").add("forgotten", "view", 1).changed()).isFalse();
  }

  @Test
  void aUserCountsAgainInTheNextPeriod() {
    Client ada = as(FIRST, "ada");
    ada.add("glanced", "glance", 1);

    Waiting.until(
        "a second glance counts",
        Duration.ofSeconds(5),
        () -> ada.add("glanced", "glance", 1).changed());
  }

  @Test
  void aVisitorCountsOnceForEachAddressWhichIsStoredNowhere() {
    FIRST.admin("PUT", "/admin/targets/post/visited/shards", "{\"shards\": 4}");
    for (int i = 0; i < 12; i++) {
      (i % 2 == 0 ? FIRST : SECOND)
          .withBearer(null)
          .withHeader("X-Forwarded-For", "203.0.113." + i % 3)
          .add("visited", "view", 1);
    }
    FIRST.awaitDrained();

    assertThat(SQL.count("post", "visited", "view")).isEqualTo(3);
    assertThat(ModerationFixture.tablesWith(SQL, "203.0.113")).isEmpty();
    assertThat(ModerationFixture.REDIS.list("KEYS", "*203.0.113*")).isEmpty();
    assertThat(FIRST.withBearer(null).add("visited", "view", 2).status()).isEqualTo(403);
    assertThat(FIRST.withBearer(null).add("visited", "glance", 1).status()).isEqualTo(401);
  }

  /** The purge floor lags by 192 hours. */
  @Test
  void whatRemembersAViewIsDueForThePurgeAMinuteAfterItsPeriod() {
    as(FIRST, "purged").durable().add("purged", "glance", 1);

    long seconds =
        SQL.number(
            "SELECT (at / 1e6 + 192 * 3600 - extract(epoch FROM now()))::bigint FROM tallygate.addition_keys WHERE target = 'purged'");
    assertThat(seconds).isBetween(30L, 61L);
  }

  @Test
  void aCountersOwnAllowanceLeavesTheCommonOneAlone() {
    Client sharer = as(FIRST, "sharer");
    JsonObject share = sharer.change("add", "shared", "share");
    JsonObject like = sharer.change("react", "shared", "like");

    assertThat(sharer.changes(List.of(share, share, like, share, share, like)).results())
        .extracting(result -> result.getInteger("status"))
        .containsExactly(200, 200, 200, 200, 429, 200);
    assertThat(as(SECOND, "sharer").add("shared", "share", 1).status()).isEqualTo(429);
    assertThat(as(SECOND, "other-sharer").add("shared", "share", 1).count("share")).isEqualTo(4);
  }
}
