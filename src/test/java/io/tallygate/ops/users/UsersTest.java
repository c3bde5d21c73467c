package io.tallygate.ops.users;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ModerationFixture.FIRST;
import static io.tallygate.testing.ModerationFixture.SECOND;
import static io.tallygate.testing.ModerationFixture.SQL;
import static io.tallygate.testing.ModerationFixture.as;
import static io.tallygate.testing.ModerationFixture.awaitCount;
import static io.tallygate.testing.ModerationFixture.tablesWith;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.ModerationFixture;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class UsersTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final Client USERS = FIRST.withType("user");

  @Test
  void aBanStopsEveryWriteAsThatUserAndNoRead() {
    Client spammer = as(SECOND, "spammer");
    Client service = SECOND.withQuery("user", "spammer");
    String comment = say(FIRST, "spammed", "spammer", null);
    mark(FIRST, "spammed", "owner", "spammer");

    assertThat(FIRST.admin("PUT", "/admin/users/spammer/ban").text())
        .isEqualTo("{\"banned\":true}");
    Waiting.until(
        "the ban holds", TIMEOUT, () -> spammer.unreact("spammed", "like", null).status() == 403);
    runJob(FIRST, "DELETE", "/admin/users/spammer", null);

    String target = FIRST.target("spammed");
    assertThat(
            List.of(
                spammer.react("spammed", "dislike", null),
                spammer.add("spammed", "view", 1),
                spammer.call("POST", target + "/comments", "{\"text\": \"hi\"}"),
                spammer.call("DELETE", target + "/comments/" + comment),
                spammer.call("DELETE", target),
                service.react("spammed", "dislike", null),
                service.add("spammed", "stock", 1, "k"),
                service.call("PUT", target + "/counters/stock/reservations/r")))
        .allMatch(reply -> "user_banned".equals(reply.code()));
    assertThat(
            service
                .changes(
                    List.of(
                        FIRST.change("react", "spammed", "dislike"),
                        FIRST.change("react", "spammed", "dislike").put("user", "bo")))
                .results())
        .extracting(result -> result.getInteger("status"))
        .containsExactly(403, 200);
    assertThat(spammer.read("spammed").status()).isEqualTo(200);
    assertThat(SECOND.admin("GET", "/admin/users/spammer/ban").body().getBoolean("banned"))
        .isTrue();
    assertThat(tablesWith(SQL, "spammer")).isSubsetOf("stale_entries");

    FIRST.admin("DELETE", "/admin/users/spammer/ban");
    Waiting.until(
        "the ban is lifted", TIMEOUT, () -> spammer.add("spammed", "view", 1).status() == 200);
  }

  @Test
  void aGatewayKnowsTheBansFromItsFirstRequest() {
    FIRST.admin("PUT", "/admin/users/early/ban");

    try (var gateway =
        ModerationFixture.gateway(SQL.url(), ModerationFixture.REDIS.url()).start()) {
      assertThat(gateway.client().react("1", "like", "early").code()).isEqualTo("user_banned");
      gateway.terminate();
    }
  }

  @Test
  void anEraseEmptiesTheUsersOwnTargetAndClearsTheirOwnerships() {
    String user = "star who leaves";
    mark(FIRST, "left-behind", "owner", user, "state", "hidden");
    mark(USERS, user, "tags", JsonArray.of("famous"));
    USERS.react(user, "follow", "admirer");
    USERS.add(user, "unread", 3, "k");
    USERS.react("admirer", "follow", user);
    awaitCount(USERS, "admirer", "following", 1);
    awaitCount(USERS, user, "following", 1);

    runJob(SECOND, "DELETE", "/admin/users/" + Client.encode(user), null);

    awaitCount(USERS, "admirer", "following", 0);
    Awaitility.await()
        .atMost(TIMEOUT)
        .untilAsserted(() -> assertThat(tablesWith(SQL, user)).isEmpty());
    assertThat(mark(FIRST, "left-behind").getMap())
        .containsEntry("owner", null)
        .containsEntry("state", "hidden");
    assertThat(USERS.read(user).body().getJsonObject("counts").getMap().values()).containsOnly(0);
    assertThat(USERS.react(user, "follow", "admirer").count("follow")).isOne();
    assertThat(USERS.add(user, "unread", 1, "k").count("unread")).isOne();
  }

  @Test
  void anErasedUsersHiddenProfileStaysHidden() {
    mark(USERS, "shy", "state", "hidden");

    runJob(FIRST, "DELETE", "/admin/users/shy", null);

    assertThat(USERS.withBearer(null).read("shy").code()).isEqualTo("unknown_target");
  }

  @Test
  void aMergedGuestsLaterReactionsStandButNotOnTheMembersOwnTargets() {
    mark(FIRST, "by-guest", "owner", "guest");
    mark(FIRST, "by-member", "owner", "member");
    FIRST.react("newer", "like", "member");
    FIRST.react("newer", "dislike", "guest");
    FIRST.react("older", "dislike", "guest");
    FIRST.react("older", "like", "member");
    FIRST.react("by-member", "like", "guest");
    USERS.react("member", "follow", "guest");
    BulkLikes.send(
        FIRST,
        IntStream.range(0, 600).mapToObj(n -> BulkLikes.like(FIRST, "g " + n, "guest")).toList());
    say(FIRST, "older", "guest", null);

    runJob(FIRST, "POST", "/admin/users/guest/merge", "member");

    assertThat(SECOND.feed(List.of("newer", "older", "by-member", "g 599"), "member").items())
        .extracting(
            item ->
                item.getJsonArray("mine").encode() + item.getJsonObject("counts").getLong("like"))
        .containsExactly("[\"dislike\"]0", "[\"like\"]1", "[]0", "[\"like\"]1");
    assertThat(SQL.column("SELECT id FROM tallygate.reactions WHERE user_id = 'guest'")).isEmpty();
    assertThat(mark(FIRST, "by-guest").getString("owner")).isEqualTo("member");
    assertThat(FIRST.admin("GET", "/admin/users/member/comments/post").items())
        .extracting(comment -> comment.getString("target"))
        .containsExactly("older");
    awaitCount(USERS, "member", "voted", 602);
    awaitCount(USERS, "guest", "voted", 0);
    assertThat(USERS.read("member").count("follow")).isZero();
  }

  @Test
  void anExportHasEveryKindOfRowAcrossPages() {
    String user = "exported";
    BulkLikes.send(
        FIRST,
        IntStream.range(0, 2100).mapToObj(n -> BulkLikes.like(FIRST, "e" + n, user)).toList());
    FIRST.unreact("e0", "like", user);
    FIRST.withQuery("user", user).add("e1", "share", 2, "key");
    FIRST.withQuery("user", user).add("e1", "view", 1);
    String comment = say(FIRST, "e1", user, null);
    mark(FIRST, "e2", "state", "hidden");
    mark(FIRST, "by-exported", "owner", user, "tags", JsonArray.of("a"));
    FIRST.awaitDrained();
    awaitCount(USERS, user, "voted", 2099);

    List<JsonObject> lines =
        SECOND
            .admin("GET", "/admin/users/" + user + "/export")
            .text()
            .lines()
            .map(JsonObject::new)
            .toList();

    Map<String, List<JsonObject>> byKind =
        lines.stream().collect(Collectors.groupingBy(line -> line.getString("kind")));
    assertThat(Maps.transformValues(byKind, List::size))
        .isEqualTo(
            Map.of(
                "user",
                1,
                "count",
                1,
                "reaction",
                2099,
                "removal",
                1,
                "comment",
                1,
                "addition",
                2,
                "event",
                1,
                "target",
                1));
    assertThat(byKind.get("comment").get(0).getMap())
        .containsAllEntriesOf(
            Map.of(
                "type",
                "post",
                "id",
                "e1",
                "counter",
                "comment",
                "comment",
                comment,
                "text",
                "by " + user));
    JsonObject listed = FIRST.call("GET", FIRST.target("e1") + "/reactions/like").items().get(0);
    assertThat(byKind.get("reaction"))
        .contains(
            JsonObject.of(
                "kind",
                "reaction",
                "type",
                "post",
                "id",
                "e1",
                "counter",
                "like",
                "at",
                listed.getString("at")));
  }

  @Test
  void aGuestKeepsTheirLikesWhenMergedIntoSomeoneWhoWasErasedSince() {
    FIRST.durable().react("kept-like", "like", "old-guest");
    runJob(FIRST, "DELETE", "/admin/users/came-back", null);

    runJob(FIRST, "POST", "/admin/users/old-guest/merge", "came-back");

    assertThat(SQL.column("SELECT user_id FROM tallygate.reactions WHERE id = 'kept-like'"))
        .containsExactly("came-back");
  }
}
