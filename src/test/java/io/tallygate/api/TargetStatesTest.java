package io.tallygate.api;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ModerationFixture.FIRST;
import static io.tallygate.testing.ModerationFixture.SECOND;
import static io.tallygate.testing.ModerationFixture.WITHOUT_REDIS;
import static io.tallygate.testing.ModerationFixture.as;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.tallygate.testing.Calls;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ModerationFixture;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tries every route of a target, with every kind of caller, in every state. */
@Tag("slow")
class TargetStatesTest {
  /** The order of the columns. The owner is {@code ada}, and the other user {@code bo}. */
  private enum Who {
    NOBODY,
    OTHER_USER,
    OWNER,
    SERVICE_AS_OTHER,
    SERVICE_AS_OWNER,
    SERVICE
  }

  private static final List<String> STATES = List.of("open", "locked", "hidden", "deleted");

  /**
   * Each row has the callers' statuses for each of the {@link #STATES}, and then a call. {@code C}
   * is a comment by {@code bo}. In a feed and a batch, the status is that of the entry. The cart
   * {@code ID} is held before the state changes, and {@code ID-WHO} is one for each caller.
   */
  private static final String TABLE =
      """
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET T
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET /v1/targets/post?id=ID
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET /v1/targets?target=user/ada&target=post/ID
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET T/counters/like/history
      401 403 200 200 200 200 | 401 403 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET T/counters/income/history
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET T/reactions/like
      401 200 403 200 403 400 | 401 409 409 409 409 400 | 401 404 403 404 403 400 | 401 410 410 410 410 400 | PUT T/reactions/like
      401 200 200 200 200 400 | 401 409 409 409 409 400 | 401 404 200 404 200 400 | 401 410 410 410 410 400 | PUT T/reactions/dislike
      401 200 200 200 200 400 | 401 409 409 409 409 400 | 401 404 200 404 200 400 | 401 410 410 410 410 400 | DELETE T/reactions/like
      200 200 200 200 200 200 | 409 409 409 409 409 200 | 404 404 200 404 200 200 | 410 410 410 410 410 410 | POST T/counters/view
      200 200 200 200 200 200 | 409 409 409 409 409 200 | 404 404 200 404 200 200 | 410 410 410 410 410 410 | POST /v1/changes {"changes": [{"op": "add", "type": "post", "id": "ID", "counter": "view"}]}
      401 200 403 200 403 400 | 401 409 409 409 409 400 | 401 404 403 404 403 400 | 401 410 410 410 410 400 | POST /v1/changes {"changes": [{"op": "react", "type": "post", "id": "ID", "counter": "like"}]}
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET T/comments
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET T/comments/C
      200 200 200 200 200 200 | 200 200 200 200 200 200 | 404 404 200 200 200 200 | 410 410 410 410 410 410 | GET T/comments/C/replies
      401 201 201 201 201 400 | 401 409 409 409 409 400 | 401 404 201 404 201 400 | 401 410 410 410 410 400 | POST T/comments {"text": "hi"}
      401 200 403 200 403 400 | 401 409 409 409 409 400 | 401 404 403 404 403 400 | 401 410 410 410 410 400 | PATCH T/comments/C {"text": "edited"}
      401 204 204 204 204 204 | 401 204 204 204 204 204 | 401 404 204 404 204 204 | 401 410 410 410 410 410 | DELETE T/comments/C
      401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 410 410 410 | GET T/counters/stock
      401 403 403 200 200 200 | 401 403 403 409 409 200 | 401 403 403 404 200 200 | 401 403 403 410 410 410 | POST T/counters/stock {"delta": 1}
      401 403 403 200 200 200 | 401 403 403 409 409 200 | 401 403 403 404 200 200 | 401 403 403 410 410 410 | PUT T/counters/stock/reservations/r
      401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 410 410 410 | GET T/counters/stock/reservations/r
      401 403 403 200 200 200 | 401 403 403 409 409 200 | 401 403 403 404 200 200 | 401 403 403 410 410 410 | POST T/counters/stock/reservations/r/confirm
      401 403 403 409 409 409 | 401 403 403 409 409 409 | 401 403 403 404 409 409 | 401 403 403 410 410 410 | POST T/counters/stock/reservations/r/cancel
      401 403 403 200 200 200 | 401 403 403 409 409 200 | 401 403 403 404 200 200 | 401 403 403 410 410 410 | PUT /v1/reservations/ID-WHO CART
      401 403 403 200 200 200 | 401 403 403 404 404 200 | 401 403 403 404 200 200 | 401 403 403 404 404 404 | POST /v1/reservations/ID-WHO/cancel
      401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 200 200 200 | GET /v1/reservations/ID
      401 403 403 200 200 200 | 401 403 403 409 409 200 | 401 403 403 404 200 200 | 401 403 403 410 410 410 | POST /v1/reservations/ID/confirm
      401 403 403 409 409 409 | 401 403 403 409 409 409 | 401 403 403 404 409 409 | 401 403 403 410 410 410 | POST /v1/reservations/ID/cancel
      401 403 200 200 200 200 | 401 403 409 409 409 200 | 401 404 200 404 200 200 | 401 410 410 410 410 410 | PUT T/counters/stock {"total": 0}
      401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 200 200 200 | GET T/metadata
      401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 200 200 200 | 401 403 403 410 410 410 | PATCH T/metadata {"tags": ["a"]}
      401 403 204 204 204 204 | 401 403 204 204 204 204 | 401 404 204 204 204 204 | 401 410 204 204 204 204 | DELETE T
      """;

  private static final String CART =
      """
      {"lines": [{"type": "post", "id": "ID", "counter": "stock"}]}""";

  private static final AtomicInteger NEXT_ID = new AtomicInteger();

  @Test
  void everyRouteOfATargetIsInTheTable() {
    GatewayProcess gateway = ModerationFixture.PROCESSES.get(0);
    var logged =
        Pattern.compile(
            "Route on \\S+:" + gateway.port() + ": (\\S+ /v1/(targets|reservations).*)");
    List<String> calls =
        TABLE
            .lines()
            .map(
                row ->
                    call(row)
                        .replaceFirst(" T", " /v1/targets/post/ID")
                        .replaceFirst("(\\?| \\{| CART).*", ""))
            .toList();

    assertThat(logged.matcher(gateway.log()).results().map(found -> found.group(1)))
        .isNotEmpty()
        .allMatch(
            route ->
                calls.stream()
                    .anyMatch(call -> call.matches(route.replaceAll("\\{\\w+}", "[^/]+"))));
  }

  @Test
  void theTableHoldsOnAnotherGateway() {
    checkTable(FIRST, SECOND, id -> {});
  }

  @Test
  void theTableHoldsOnSplitTargets() {
    checkTable(
        FIRST,
        SECOND,
        id ->
            assertThat(
                    FIRST
                        .admin("PUT", "/admin/targets/post/" + id + "/shards", "{\"shards\": 3}")
                        .status())
                .isEqualTo(200));
  }

  @Test
  void theTableHoldsOnPostgresAlone() {
    checkTable(WITHOUT_REDIS, WITHOUT_REDIS, id -> {});
  }

  @Test
  void theTableHoldsWithRedisDead() {
    var sql = new Sql(TestServers.newDatabase());
    try (var redis = TestRedis.start();
        var gateway = ModerationFixture.gateway(sql.url(), redis.url()).start()) {
      redis.kill();
      checkTable(gateway.client(), gateway.client(), id -> {});
      assertThat(sql.number("SELECT count(*) FROM tallygate.dead_letters")).isZero();
    }
  }

  @Test
  void aTargetThatIsNotListedLeavesRankingsAndUsersListsAtOnce() {
    List<String> rankings =
        List.of(
            "/v1/trending/post/like?limit=200",
            "/v1/trending/post/like?tag=listed",
            "/v1/top/post/like?limit=200",
            "/v1/top/post/like?tag=listed");
    for (Client client : ModerationFixture.withAndWithoutRedis()) {
      for (String state : STATES) {
        mark(client, "listed-" + state, "tags", JsonArray.of("listed"));
        client.durable().react("listed-" + state, "like", "lister");
        say(client, "listed-" + state, "lister", null);
      }
    }
    for (Client client : ModerationFixture.withAndWithoutRedis()) {
      Waiting.until(
          "all four are in each ranking",
          Duration.ofSeconds(15),
          () -> rankings.stream().mapToInt(path -> ids(client, path).size()).min().orElse(0) == 4);

      STATES.forEach(state -> mark(client, "listed-" + state, "state", state));

      for (String path :
          Iterables.concat(rankings, List.of("/v1/users/lister/reactions/post/like?limit=2"))) {
        assertThat(ids(client, path))
            .as(path)
            .containsExactlyInAnyOrder("listed-open", "listed-locked");
      }
      assertThat(as(client, "lister").call("GET", "/v1/users/lister/comments/post?limit=2").items())
          .extracting(item -> item.getString("target"))
          .containsExactly("listed-locked", "listed-open");
      assertThat(client.admin("GET", "/admin/users/lister/reactions/post/like").items())
          .extracting(item -> item.getString("id"))
          .containsExactly("listed-hidden", "listed-locked", "listed-open");
    }
  }

  @Test
  void aStreamShowsNoCountOfAHiddenTarget() throws IOException {
    mark(FIRST, "unwatched", "state", "hidden");
    int port = ModerationFixture.PROCESSES.get(1).port();

    for (String feed : List.of("/post?id=unwatched", "?target=post/unwatched")) {
      try (var stream = OpenStream.of(port, "/v1/targets" + feed)) {
        assertThat(stream.data()).contains("unknown_target").doesNotContain("counts");
      }
    }
  }

  @Test
  void aTapFromBeforeAnErasureDoesNotRevealAHiddenTarget() {
    Instant before = Instant.now();
    Calls.runJob(FIRST, "DELETE", "/admin/users/prier", null);
    mark(FIRST, "pried", "state", "hidden");

    assertThat(as(FIRST, "prier").withQuery("at", before).react("pried", "like", null).code())
        .isEqualTo("unknown_target");
  }

  @Test
  void aCountForOwnersGoesByTheMetadataAndInTheUserTypeByTheId() {
    mark(FIRST, "bo", "owner", "ada");

    assertThat(shown(as(SECOND, "ada"), "bo")).contains("income");
    assertThat(shown(as(SECOND, "bo"), "bo")).doesNotContain("income");
    assertThat(shown(as(SECOND, "bo").withType("user"), "bo")).contains("unread", "earned");
    assertThat(shown(as(SECOND, "ada").withType("user"), "bo"))
        .contains("received")
        .doesNotContain("unread", "earned");
    assertThat(as(SECOND, "bo").withType("user").react("bo", "follow", null).code())
        .isEqualTo("own_target");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          post | {"state": "gone"}                             | 'state'
          post | {"state": null}                               | 'state'
          post | {"owner": ""}                                 | owner
          post | {"tags": "cats"}                              | 'tags'
          post | {"tags": [null]}                              | 'tags'
          post | {"tags": [["a"]]}                             | 'tags'
          post | {"tags": ["a\\nb"]}                            | tag
          post | {"tags": [1, 2, 3, 4, 5, 6, 7, 8, 9]}         | the most is 8
          post | {"status": "open"}                            | 'status'
          user | {"owner": "another"}                          | user type
          """)
  void aBadPatchNamesItsFieldAndChangesNothing(String type, String body, String cause) {
    Reply reply = FIRST.call("PATCH", "/v1/targets/" + type + "/patched/metadata", body);

    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.body().getString("detail")).contains(cause);
    assertThat(
            ModerationFixture.SQL.column("SELECT id FROM tallygate.targets WHERE id = 'patched'"))
        .isEmpty();
  }

  @Test
  void aPatchChangesOnlyWhatItNames() {
    mark(
        FIRST,
        "partly",
        "owner",
        "ada",
        "tags",
        JsonArray.of("b", "a, \"c\"", "b"),
        "state",
        "locked");

    assertThat(mark(SECOND, "partly", "owner", null))
        .isEqualTo(
            JsonObject.of("state", "locked", "owner", null, "tags", JsonArray.of("b", "a, \"c\"")));
  }

  /** The target is cached before its state changes, so that a stale copy would show. */
  private static void checkTable(Client moderator, Client callers, Consumer<String> prepare) {
    var softly = new SoftAssertions();
    for (int column = 0; column < STATES.size(); column++) {
      String id = "state-" + NEXT_ID.incrementAndGet();
      prepare.accept(id);
      mark(moderator, id, "owner", "ada");
      moderator.add(id, "stock", 5, "first");
      moderator.call("PUT", "/v1/reservations/" + id, CART.replace("ID", id));
      String comment = say(moderator, id, "bo", null);
      Stream.of(Who.values()).forEach(who -> client(callers, who).read(id));
      mark(moderator, id, "state", STATES.get(column));
      for (String row : TABLE.lines().toList()) {
        String call =
            call(row)
                .replaceFirst(" T", " /v1/targets/post/ID")
                .replace("CART", CART)
                .replace("ID", id)
                .replace("/C", "/" + comment);
        softly
            .assertThat(
                Stream.of(Who.values())
                    .map(who -> send(client(callers, who), call.replace("WHO", who.name())))
                    .collect(joining(" ")))
            .as("%s while %s", call, STATES.get(column))
            .isEqualTo(Splitter.on(" | ").splitToList(row).get(column));
      }
    }
    softly.assertAll();
  }

  private static String call(String row) {
    return row.substring(row.lastIndexOf('|') + 2);
  }

  private static Client client(Client service, Who who) {
    return switch (who) {
      case NOBODY -> service.withBearer(null);
      case OTHER_USER -> as(service, "bo");
      case OWNER -> as(service, "ada");
      case SERVICE_AS_OTHER -> service.withQuery("user", "bo");
      case SERVICE_AS_OWNER -> service.withQuery("user", "ada");
      case SERVICE -> service;
    };
  }

  private static String send(Client client, String call) {
    List<String> words = Splitter.on(' ').limit(3).splitToList(call);
    Reply reply =
        client
            .withHeader("Idempotency-Key", "k" + NEXT_ID.incrementAndGet())
            .call(words.get(0), words.get(1), Iterables.get(words, 2, null));
    Matcher entry = Pattern.compile("\"problem\":\\{[^}]*?\"status\":(\\d+)").matcher(reply.text());
    return entry.find() ? entry.group(1) : Integer.toString(reply.status());
  }

  private static List<String> ids(Client client, String path) {
    return client.call("GET", path).items().stream()
        .map(item -> item.getString("id"))
        .filter(id -> id.startsWith("listed-"))
        .toList();
  }

  private static Set<String> shown(Client client, String id) {
    return client.read(id).body().getJsonObject("counts").fieldNames();
  }

  @Test
  void aUsersListPagesPastARunOfHiddenTargets() {
    for (int n = 0; n < 40; n++) {
      WITHOUT_REDIS.react("run" + n, "like", "pager");
      mark(WITHOUT_REDIS, "run" + n, "state", n % 19 == 0 ? "open" : "hidden");
    }
    String path = "/v1/users/pager/reactions/post/like?limit=2";

    Reply first = WITHOUT_REDIS.call("GET", path);
    Reply last =
        WITHOUT_REDIS.withQuery("cursor", first.body().getString("next")).call("GET", path);

    assertThat(first.items())
        .extracting(item -> item.getString("id"))
        .containsExactly("run38", "run19");
    assertThat(last.items()).extracting(item -> item.getString("id")).containsExactly("run0");
    assertThat(last.body().getString("next")).isNull();
  }
}
