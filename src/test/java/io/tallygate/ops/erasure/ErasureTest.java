package io.tallygate.ops.erasure;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static io.tallygate.testing.AllKindsFixture.SQL;
import static io.tallygate.testing.AllKindsFixture.WITHOUT_REDIS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Reply;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TokenSigner;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ErasureTest {
  private static final Duration SHOWN_WITHIN = Duration.ofSeconds(5);

  @Test
  void neitherStoreNamesAnErasedUser() {
    String user = "leaves no/trace";
    BulkLikes.send(
        FIRST,
        IntStream.range(0, 600).mapToObj(n -> BulkLikes.like(FIRST, "erased" + n, user)).toList());
    FIRST.react("erased0", "like", "stays");
    FIRST.unreact("erased0", "collect", user);
    say("erased0", "stays", say("erased0", user, null));
    // Other tests may have left more events to publish than one read takes.
    Waiting.until(
        "an event of the user is published",
        Duration.ofSeconds(30),
        () -> {
          FIRST.call("GET", "/v1/events");
          return tablesWith(user).contains("events");
        });
    FIRST.withQuery("user", user).add("erased0", "tip", 2, "key");
    SQL.run("ALTER TABLE tallygate.reaction_rows ADD CONSTRAINT closed CHECK (target <> 'closed')");
    FIRST.react("closed", "like", user);
    FIRST.awaitDrained();
    SQL.run("ALTER TABLE tallygate.reaction_rows DROP CONSTRAINT closed");
    assertThat(tablesWith(user))
        .contains(
            "reaction_rows",
            "comments",
            "events",
            "unpublished_events",
            "addition_keys",
            "dead_letters");
    FIRST.withQuery("at", Instant.now().plusSeconds(30)).react("erased1", "collect", user);
    FIRST.withQuery("user", user).add("erased0", "view", 5, "key");

    BulkLikes.byFans(FIRST, "only-seen", 0, 300);
    FIRST.awaitDrained();
    StoreBackdoor.evict(AllKindsFixture.REDIS, "only-seen");
    FIRST.read("only-seen", user);
    assertThat(redisKeysWith(user)).anyMatch(key -> key.endsWith(":only-seen"));

    JsonObject job = erase(SECOND, user);

    assertThat(List.of(job.getLong("reactions"), job.getLong("comments"), job.getLong("events")))
        .containsExactly(601L, 1L, 602L);
    assertThat(tablesWith(user)).isEmpty();
    assertThat(redisKeysWith(user)).isEmpty();
    assertThat(FIRST.withQuery("user", user).add("erased0", "view", 5, "key").changed()).isFalse();
    assertThat(FIRST.withQuery("user", user).add("erased0", "view", 6, "key").code())
        .isEqualTo("key_reused");
    FIRST.awaitDrained();
    assertThat(tablesWith(user)).isEmpty();
    assertThat(FIRST.withQuery("user", user).add("erased0", "tip", 2, "key").changed()).isFalse();
    assertThat(SQL.number("SELECT count(*) FROM tallygate.reactions WHERE id LIKE 'erased%'"))
        .isOne();
    Reply shown = FIRST.read("erased0", user);
    assertThat(shown.mine()).isEmpty();
    assertThat(Stream.of("like", "comment", "view", "tip").map(shown::count))
        .containsExactly(1L, 1L, 5L, 2L);
    assertThat(FIRST.call("GET", FIRST.target("erased0") + "/comments").items())
        .singleElement()
        .matches(thread -> thread.getString("text") == null && thread.getInteger("replies") == 1);
  }

  @Test
  void earlierTapsAreDroppedAndLaterOnesCount() {
    for (Client client : List.of(FIRST, WITHOUT_REDIS)) {
      Instant before = Instant.now();
      erase(client, "returns");

      Reply late = client.withQuery("at", before).durable().react("returned", "like", "returns");

      assertThat(late.status()).isEqualTo(200);
      assertThat(late.mine()).isEmpty();
      assertThat(isGone(client, "returned", "returns")).isTrue();
      assertThat(client.durable().react("returned", "like", "returns").count("like")).isOne();
    }
    assertThat(SQL.count("post", "returned", "like")).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 50_000, 600_000})
  void aLikeThatWasDatedAheadNeverReturnsAndANewOneStays(int leadMillis) {
    String name = "ahead-" + leadMillis;
    Client fast = FIRST.withQuery("at", Instant.now().plusMillis(leadMillis));
    fast.react(name, "like", name);

    String job = start(SECOND, name);
    FIRST.withQuery("at", Instant.now()).react(name, "collect", name);
    ReconcileJobs.awaitDone(SECOND, job);

    assertThat(fast.durable().react(name, "like", name).mine()).containsExactly("collect");
    assertThat(SQL.count("post", name, "like")).isZero();
    assertThat(FIRST.withQuery("at", Instant.now()).durable().react(name, "like", name).mine())
        .containsExactly("like", "collect");
    assertThat(SQL.count("post", name, "like")).isOne();
  }

  @Test
  void onlyTheGainsThatTheUserMadeLeaveTrending() {
    Instant earlier = Instant.now().minus(Duration.ofHours(2));
    FIRST.withQuery("at", earlier).react("boosted", "like", "sock");
    FIRST.react("boosted", "like", "nora");
    FIRST.react("moved-in", "like", "nora");
    new ImportExportFixture(SQL).load("post,moved-in,like,sock," + earlier + "\n", null);
    FIRST.awaitDrained();

    erase(FIRST, "sock");

    assertThat(
            SQL.rows(
                "SELECT target, sum(gain) FROM tallygate.hourly_gains WHERE target IN ('boosted', 'moved-in') GROUP BY 1"))
        .containsExactlyInAnyOrder(List.of("boosted", "1"), List.of("moved-in", "1"));
  }

  @Test
  void theUsersTokenBucketLeavesRedis() {
    FIRST
        .withBearer(TokenSigner.SHARED.token("limited"))
        .call("POST", FIRST.target("limited-post") + "/comments", JsonObject.of("text", "hi"));
    assertThat(redisKeysWith(":limited")).anyMatch(key -> key.contains("limit:user"));

    erase(FIRST, "limited");

    assertThat(redisKeysWith(":limited")).noneMatch(key -> key.contains("limit:user"));
  }

  @Test
  void anImportCannotBringAnErasedUserBack() {
    erase(FIRST, "backed-up");

    new ImportExportFixture(SQL)
        .load(
            "post,restored,like,backed-up,\npost,restored,like,ada,\n", "post,restored,like,10\n");

    assertThat(SQL.count("post", "restored", "like")).isEqualTo(9);
    assertThat(tablesWith("backed-up")).isEmpty();
  }

  @Test
  void aSplitTargetShowsAnImportAndAnErase() {
    String shards = "/admin/targets/post/split-up/shards";
    assertThat(FIRST.admin("PUT", shards, new JsonObject().put("shards", 4)).status())
        .isEqualTo(200);
    FIRST.react("split-up", "like", "parts");

    new ImportExportFixture(SQL).load("post,split-up,like,ada,\n", "post,split-up,like,10\n");
    Waiting.until(
        "the import shows", SHOWN_WITHIN, () -> SECOND.read("split-up").count("like") == 11);
    erase(FIRST, "parts");

    assertThat(SECOND.read("split-up", "parts").count("like")).isEqualTo(10);
    assertThat(SECOND.read("split-up", "parts").mine()).isEmpty();
    assertThat(SECOND.read("split-up", "ada").mine()).containsExactly("like");
    FIRST.admin("PUT", shards, new JsonObject().put("shards", 1));
  }

  /** What bypasses the shards moves the first one's share, whichever shard holds the user. */
  @Test
  void aSplitTargetCountsRightWhenAShareGoesBelowZero() {
    String shards = "/admin/targets/post/shared-out/shards";
    List<String> fans = IntStream.range(0, 12).mapToObj(n -> "sharer" + n).toList();
    FIRST.admin("PUT", shards, new JsonObject().put("shards", 64));
    new ImportExportFixture(SQL)
        .load(
            fans.stream().map(fan -> "post,shared-out,like," + fan + ",\n").collect(joining()),
            null);
    Waiting.until(
        "the import shows", SHOWN_WITHIN, () -> SECOND.read("shared-out").count("like") == 12);
    assertThat(SECOND.admin("GET", shards).body().getInteger("shards")).isEqualTo(64);

    fans.forEach(fan -> FIRST.unreact("shared-out", "like", fan));
    assertThat(SECOND.react("shared-out", "like", "last-sharer").count("like")).isOne();
    erase(FIRST, "last-sharer");

    assertThat(isGone(SECOND, "shared-out", "last-sharer")).isTrue();
    assertThat(SQL.count("post", "shared-out", "like")).isZero();
    FIRST.admin("PUT", shards, new JsonObject().put("shards", 1));
    assertThat(isGone(SECOND, "shared-out", "last-sharer")).isTrue();
  }

  @Test
  void aBusyTargetForgetsTheUserToo() {
    Instant before = Instant.now();
    FIRST.react("busy", "like", "watched");
    var stop = new AtomicBoolean();
    var traffic =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                FIRST.add("busy", "view", 1);
                FIRST.read("busy", "watched");
              }
            });
    try {
      erase(SECOND, "watched");
      Waiting.until("the like is gone", SHOWN_WITHIN, () -> isGone(SECOND, "busy", "watched"));
      SECOND.withQuery("at", before).durable().react("busy", "collect", "watched");
      Waiting.until("the late tap is gone", SHOWN_WITHIN, () -> isGone(SECOND, "busy", "watched"));
    } finally {
      stop.set(true);
      traffic.join();
    }
  }

  @Test
  void aTransactionInFlightIsWaitedFor() throws SQLException {
    var transfers = new ImportExportFixture(SQL);
    CompletableFuture<String> imported;
    String job;
    try (var lock = StoreBackdoor.blockWrites(SQL)) {
      imported =
          CompletableFuture.supplyAsync(() -> transfers.load("post,raced,like,racer,\n", null));
      lock.awaitWaiter();
      job = start(FIRST, "racer");
      Waiting.until(
          "the erase has had to give way",
          SHOWN_WITHIN,
          () -> FIRST.admin("GET", job).body().getString("error") != null);
    }

    assertThat(imported.join()).contains("1 stored");
    assertThat(ReconcileJobs.awaitDone(FIRST, job).getLong("reactions")).isOne();
    assertThat(SQL.count("post", "raced", "like")).isZero();
  }

  @Test
  void anEraseThatKeepsFailingHoldsNoOtherUpAndEndsOnceItCan() {
    FIRST.durable().react("pinned", "like", "stuck");
    SQL.run(
        "ALTER TABLE tallygate.reaction_rows ADD CONSTRAINT pinned CHECK (target <> 'pinned' OR choice <> 0)");
    String job = start(FIRST, "stuck");
    try {
      Waiting.until(
          "a step has failed",
          SHOWN_WITHIN,
          () -> FIRST.admin("GET", job).body().getString("error") != null);
      SQL.run(
          "UPDATE tallygate.jobs SET failures = 29 WHERE error IS NOT NULL AND state = 'running'");

      erase(FIRST, "next-in-line");
      assertThat(FIRST.admin("GET", job).body().getString("state")).isEqualTo("running");
    } finally {
      SQL.run("ALTER TABLE tallygate.reaction_rows DROP CONSTRAINT pinned");
    }

    assertThat(ReconcileJobs.awaitDone(FIRST, job).getLong("reactions")).isOne();
  }

  @Test
  void aBadIdIsRefused() {
    assertThat(FIRST.admin("DELETE", "/admin/users/a%0Ab").code()).isEqualTo("invalid_id");
  }

  private static boolean isGone(Client client, String id, String user) {
    Reply shown = client.read(id, user);
    return shown.count("like") == 0 && List.of().equals(shown.mine());
  }

  private static String say(String id, String user, @Nullable String parent) {
    var comment = new JsonObject().put("text", "words of " + user);
    if (parent != null) {
      comment.put("parent", parent);
    }
    return FIRST
        .withQuery("user", user)
        .call("POST", FIRST.target(id) + "/comments", comment)
        .body()
        .getString("id");
  }

  private static JsonObject erase(Client client, String user) {
    return ReconcileJobs.awaitDone(client, start(client, user));
  }

  private static String start(Client client, String user) {
    return client.admin("DELETE", "/admin/users/" + Client.encode(user)).headers().get("Location");
  }

  /** The keys that have the text in their name, in a field, or in an entry. */
  private static List<String> redisKeysWith(String text) {
    var search =
        """
      local found = {}
      for _, key in ipairs(redis.call('KEYS', '*')) do
        local kind = redis.call('TYPE', key).ok
        local content = kind == 'hash' and redis.call('HKEYS', key) or kind == 'stream' and redis.call('XRANGE', key, '-', '+')
        if string.find(key .. cmsgpack.pack(content), ARGV[1], 1, true) then
          found[#found + 1] = key
        end
      end
      return found
      """;
    return AllKindsFixture.REDIS.list("EVAL", search, 0, text);
  }

  /** Finds the text also as bytes, which a row shows in hexadecimal. */
  private static List<String> tablesWith(String text) {
    String hex = HexFormat.of().formatHex(text.getBytes(UTF_8));
    return SQL.column("SELECT tablename FROM pg_tables WHERE schemaname = 'tallygate'").stream()
        .filter(
            table ->
                !SQL.rows(
                        "SELECT FROM tallygate." + table + " AS t WHERE t::text ~ ? LIMIT 1",
                        text + "|" + hex)
                    .isEmpty())
        .toList();
  }
}
