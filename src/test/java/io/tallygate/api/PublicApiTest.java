package io.tallygate.api;

import static java.time.temporal.ChronoUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The public routes of a running gateway, over real stores. */
class PublicApiTest {
  private static final String TYPES =
      """
      types:
        post:
          like:    { kind: reaction, group: vote }
          dislike: { kind: reaction, group: vote }
          view:    { kind: tally }
        shop:
          share:   { kind: tally, durable: true }
          report:  { kind: tally, read: service }
          visit:   { kind: tally, read: owner }
          stock:   { kind: exact }
      """;

  private static GatewayProcess gateway;
  private static Client service;
  private static Client anonymous;
  private static Sql sql;

  @BeforeAll
  static void start() {
    sql = new Sql(TestServers.newDatabase());
    gateway = GatewayProcess.of(sql.url(), TestServers.newRedis()).config(TYPES).start();
    service = gateway.client();
    anonymous = service.withBearer(null);
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @Test
  void aLikeIsShownRepeatedAndRemoved() {
    var expected =
        """
        {"type": "post", "id": "first", "counts": {"like": 1, "dislike": 0, "view": 0},
         "mine": ["like"], "changed": true}
        """;

    assertThat(service.react("first", "like", "ada").body()).isEqualTo(new JsonObject(expected));
    assertThat(service.react("first", "like", "ada").changed()).isFalse();
    assertThat(service.read("first", "ada").body().fieldNames())
        .containsExactly("type", "id", "counts", "mine");
    assertThat(service.unreact("first", "dislike", "ada").mine()).isEmpty();
  }

  @Test
  void anOlderTapLosesAndAWrongClockIsIgnored() {
    var now = Instant.now();
    service.withQuery("at", now.minusSeconds(10).toEpochMilli()).react("taps", "like", "ada");

    var older = service.withQuery("at", now.minusSeconds(20)).unreact("taps", "like", "ada");
    service.withQuery("at", now.plus(1, DAYS)).react("taps", "dislike", "ada");

    assertThat(older.mine()).containsExactly("like");
    assertThat(service.unreact("taps", "like", "ada").mine()).isEmpty();
  }

  @Test
  void aKeyCountsOnceHoweverItIsSent() {
    var inBatch = service.change("add", "keyed", "view").put("delta", 5).put("key", "k1");

    assertThat(service.add("keyed", "view", 5, "k1").changed()).isTrue();
    assertThat(service.add("keyed", "view", 5, "\"k1\"").changed()).isFalse();
    assertThat(statuses(service.changes(List.of(inBatch)))).containsExactly(200);
    assertThat(service.add("keyed", "view", 7, "k1").status()).isEqualTo(422);
    assertThat(service.call("POST", service.target("keyed") + "/counters/view").count("view"))
        .isEqualTo(6);
  }

  @Test
  void aDurableWriteIsStoredBeforeItsReply() {
    service.durable().react("durable", "like", "ada");
    assertThat(sql.count("post", "durable", "like")).isEqualTo(1);

    service.durable().changes(List.of(service.change("add", "durable", "view")));
    assertThat(sql.count("post", "durable", "view")).isEqualTo(1);

    service.withType("shop").add("durable", "share", 3);
    assertThat(sql.count("shop", "durable", "share")).isEqualTo(3);
  }

  @Test
  void thePublicSeesOnlyPublicCounts() {
    var privately = service.withType("shop").read("seen");
    var publicly = anonymous.withType("shop").read("seen");

    assertThat(privately.body().getJsonObject("counts").fieldNames())
        .containsExactly("share", "report", "visit", "stock");
    assertThat(privately.headers().get("Cache-Control")).isEqualTo("private, no-store");
    assertThat(publicly.body().getJsonObject("counts").fieldNames()).containsExactly("share");
  }

  @Test
  void writesAndUsersNeedGoodCredentials() {
    var replies =
        List.of(
            anonymous.react("closed", "like", "ada"),
            anonymous.add("closed", "view", 1),
            anonymous.changes(List.of()),
            anonymous.read("closed", "ada"),
            anonymous.feed(List.of("closed"), "ada"),
            service.withBearer("wrong").read("closed"),
            service.withBearer(GatewayProcess.ADMIN_KEY).read("closed"));

    assertThat(replies).extracting(Reply::status).containsOnly(401);
  }

  @Test
  void aFeedOfTheLongestIdsComesBackInOrder() {
    var ids =
        IntStream.range(0, 100).mapToObj(n -> "👍".repeat(49) + Character.toString(0x1F600 - n));
    List<String> feed = ids.toList();
    service.react(feed.get(1), "like", "ada");

    var items = service.feed(feed, "ada").items();

    assertThat(items).extracting(item -> item.getString("id")).isEqualTo(feed);
    assertThat(items.get(1).getJsonArray("mine")).containsExactly("like");
    assertThat(service.feed(List.of("a", "a"), null).items()).hasSize(2);
    assertThat(service.feed(List.of(), "ada").items()).isEmpty();
    assertThat(service.feed(Collections.nCopies(101, "a"), null).code()).isEqualTo("too_many_ids");
  }

  @ParameterizedTest
  @ValueSource(strings = {"042", "a/b?c#d", "a b", "a+b", "a%20b", "{tag}", "文章", "\"\\"})
  void idsAreOpaque(String id) {
    assertThat(service.react(id, "like", id).body().getString("id")).isEqualTo(id);
    assertThat(service.read(id, id).count("like")).isEqualTo(1);
  }

  @Test
  void eachChangeOfABatchStandsAlone() {
    var body =
        """
        {"changes": [
          {"op": "react", "type": "post", "id": 7, "counter": "like", "user": 9007199254740993},
          {"op": "react", "type": "post", "id": 7, "counter": "nothing"},
          {"op": "react", "type": "post", "id": "\\ud800", "counter": "like"},
          {"op": "react", "type": "post", "id": 7.0, "counter": "like"},
          {"op": "react", "type": "post", "id": 7, "counter": "like", "delta": 2},
          {"op": "react", "type": "post", "id": 7, "counter": "like", "at": 0},
          {"op": "toggle", "type": "post", "id": 7, "counter": "like"},
          null,
          {"op": "react", "type": "post", "id": 7, "counter": "like", "key": null, "delta": null},
          {"op": "add", "type": "post", "id": 7, "counter": "view", "delta": -3}
        ]}
        """;

    var reply = service.withQuery("user", "ada").call("POST", "/v1/changes", body);

    assertThat(statuses(reply)).containsExactly(200, 404, 400, 400, 400, 422, 400, 400, 200, 200);
    assertThat(reply.results().get(9).getJsonObject("target").getJsonObject("counts"))
        .isEqualTo(JsonObject.of("like", 2, "dislike", 0, "view", -3));
    assertThat(service.read("7", "9007199254740993").mine()).containsExactly("like");
  }

  @Test
  void aBatchHoldsUpTo500Changes() {
    var view = service.change("add", "many", "view");

    assertThat(service.changes(List.of()).results()).isEmpty();
    assertThat(service.changes(Collections.nCopies(500, view)).results()).hasSize(500);
    assertThat(service.changes(Collections.nCopies(501, view)).code())
        .isEqualTo("too_many_changes");
    assertThat(service.read("many").count("view")).isEqualTo(500);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PUT  | targets/post/bad/reactions/like               |                 | 400 missing_user
          PUT  | targets/post/bad/reactions/like?user=         |                 | 400 invalid_id
          PUT  | targets/post/bad/reactions/like?user=a&user=b |                 | 400 invalid_parameter
          PUT  | targets/post/bad/reactions/like?user=a&at=now |                 | 400 invalid_time
          PUT  | targets/post/bad/reactions/like?user=a&at=1   |                 | 422 tap_too_old
          PUT  | targets/post/bad/reactions/like?user=a        | {"at": 1}       | 400 unknown_field
          PUT  | targets/post/a%00/reactions/like?user=a       |                 | 400 invalid_id
          PUT  | targets/post/%ff/reactions/like?user=a        |                 | 400 invalid_encoding
          PUT  | targets/post/bad/reactions/love?user=a        |                 | 404 unknown_counter
          PUT  | targets/post/bad/reactions/view?user=a        |                 | 404 wrong_kind
          POST | targets/shop/bad/counters/stock               |                 | 400 missing_key
          POST | targets/post/bad/counters/view                | {"detla": 2}    | 400 unknown_field
          POST | targets/post/bad/counters/view                | {"delta": 1.5}  | 400 invalid_field
          POST | targets/post/bad/counters/view                | {"delta": 18446744073709551617} | 422 out_of_range
          POST | changes                                       |                 | 400 invalid_field
          POST | changes                                       | {"changes": [{} | 400 invalid_json
          GET  | targets/page/bad                              |                 | 404 unknown_type
          GET  | targets/post?ids=1,2                          |                 | 400 invalid_parameter
          GET  | targets/post?id=a&id=..                       |                 | 400 invalid_id
          """)
  void aBadRequestIsRefusedAndChangesNothing(String method, String path, String body, String why) {
    var reply = service.call(method, "/v1/" + path, body);

    assertThat(reply.status() + " " + reply.code()).isEqualTo(why);
    assertThat(service.read("bad").body().getJsonObject("counts").getMap().values())
        .containsOnly(0);
  }

  private static List<Integer> statuses(Reply batch) {
    return batch.results().stream().map(result -> result.getInteger("status")).toList();
  }
}
