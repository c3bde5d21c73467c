package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class NamedKeysTest {
  private static final List<String> NAMES =
      List.of("reader", "shop", "monitor", "moderator", "operator");
  private static final String KEYS =
      """
      keys:
        reader:    { keyFile: DIR/reader, may: [read] }
        shop:      { keyFile: DIR/shop, types: [post], may: [read, write] }
        monitor:   { keyFile: DIR/monitor, may: monitor }
        moderator: { keyFile: DIR/moderator, may: [moderate] }
        operator:  { keyFile: DIR/operator, may: [operate] }
        rotating:  { keyFile: DIR/rotating, may: [read] }
      """;

  @TempDir private static Path folder;
  private static GatewayProcess gateway;

  @BeforeAll
  static void start() throws IOException {
    for (String name : Iterables.concat(NAMES, List.of("rotating"))) {
      Files.writeString(folder.resolve(name), secret(name) + "\n");
    }
    gateway =
        GatewayProcess.of(TestServers.newDatabase(), null)
            .config(
                """
                types:
                  post:
                    view: { kind: tally, events: true, top: true, history: 7d }
                    stock: { kind: exact }
                    comment: { kind: comments, likes: remark.like }
                  user:
                    view: { kind: tally, events: true, top: true, history: 7d }
                    stock: { kind: exact }
                    comment: { kind: comments }
                  remark:
                    like: { kind: reaction }
                """
                    + KEYS.replace("DIR", folder.toString()))
            .start();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  /** The statuses are in the order of {@link #NAMES}. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          200 200 403 403 403, GET,    /v1/targets/post/1
          200 403 403 403 403, GET,    /v1/targets/user?id=1
          200 200 403 403 403, GET,    /v1/targets?target=post/1
          200 403 403 403 403, GET,    /v1/targets?target=post/1&target=user/1
          200 200 403 403 403, GET,    /v1/targets/post/1/counters/view/history
          200 403 403 403 403, GET,    /v1/targets/user/1/counters/view/history
          200 403 403 403 403, GET,    /v1/top/user/view
          200 403 403 403 403, GET,    /v1/users/ada/comments/user
          200 200 403 403 403, GET,    /v1/events?type=post
          200 403 403 403 403, GET,    /v1/events?type=post&type=user
          403 200 403 403 403, POST,   /v1/targets/post/1/counters/view
          403 403 403 403 403, POST,   /v1/targets/user/1/counters/view
          403 204 403 403 403, DELETE, /v1/targets/post/2
          403 403 200 403 403, GET,    /admin/status
          403 403 200 403 403, GET,    /admin/jobs
          403 403 200 403 403, GET,    /admin/types
          403 403 200 200 200, GET,    /admin/key
          403 403 200 200 403, GET,    /admin/targets/post/1/metadata
          403 403 200 200 403, GET,    /admin/targets/post/1/counters/view/history
          403 403 403 202 403, DELETE, /admin/targets/post/3
          403 403 403 200 403, GET,    /admin/users/ada/export
          403 403 403 200 403, PUT,    /admin/users/spammer/ban
          403 403 200 403 200, GET,    /admin/dead-letters
          403 403 403 403 200, POST,   /admin/dead-letters/replay
          403 403 403 403 202, POST,   /admin/reconcile
          """)
  void eachKeyKeepsToItsRights(String statuses, String method, String path) {
    assertThat(NAMES)
        .map(NamedKeysTest::client)
        .map(
            client ->
                path.startsWith("/admin") ? client.admin(method, path) : client.call(method, path))
        .map(reply -> Integer.toString(reply.status()))
        .isEqualTo(Splitter.on(' ').splitToList(statuses));
  }

  @Test
  void aKeyKeepsToItsTypesInBatchesAndEvents() {
    Client shop = client("shop");
    var changes =
        List.of(shop.change("add", "b", "view"), shop.withType("user").change("add", "b", "view"));
    gateway.client().changes(changes);

    assertThat(shop.changes(changes).results())
        .extracting(each -> each.getInteger("status"))
        .containsExactly(200, 403);
    assertThat(shop.call("GET", "/v1/events").items())
        .extracting(event -> event.getString("type"))
        .containsOnly("post");
    assertThat(shop.call("GET", "/v1/events?counter=view").items())
        .extracting(event -> event.getString("type"))
        .containsOnly("post");
    assertThat(client("reader").call("GET", "/v1/events").items())
        .extracting(event -> event.getString("type"))
        .contains("user");
  }

  @Test
  void aKeyKeepsToItsTypesInEveryLineOfACart() {
    Client all = gateway.client();
    Client shop = client("shop");
    all.add("c", "stock", 5, "k");
    all.withType("user").add("c", "stock", 5, "k");
    String cart = "/v1/reservations/mixed";

    assertThat(shop.call("PUT", cart, cartOf("post", "user")).status()).isEqualTo(403);
    assertThat(all.read("c").count("stock")).isEqualTo(5);
    assertThat(client("reader").call("PUT", cart, cartOf("post")).status()).isEqualTo(403);
    assertThat(shop.call("PUT", "/v1/reservations/own", cartOf("post")).status()).isEqualTo(200);

    assertThat(all.call("PUT", cart, cartOf("post", "user")).status()).isEqualTo(200);
    assertThat(
            List.of(
                shop.call("GET", cart),
                shop.call("POST", cart + "/confirm"),
                shop.call("POST", cart + "/cancel")))
        .extracting(Reply::status)
        .containsOnly(403);
    assertThat(client("reader").call("GET", cart).body().getString("state")).isEqualTo("held");
  }

  @Test
  void aKeySeesACommentsLikesOnlyIfItCoversTheirType() {
    String comments = "/v1/targets/post/said/comments";
    gateway.client().call("POST", comments + "?user=ada", JsonObject.of("text", "hi"));

    assertThat(client("reader").call("GET", comments).text()).contains("counts");
    assertThat(client("shop").call("GET", comments).text()).contains("hi").doesNotContain("counts");
  }

  @Test
  void aKeysNameLabelsItsJobsMetricsAndLogLines() {
    Reply started =
        client("moderator")
            .withHeader("X-Request-Id", "audited")
            .admin("DELETE", "/admin/users/someone-private");
    String job = started.headers().get("Location");

    assertThat(client("moderator").admin("GET", job).body().getString("startedBy"))
        .isEqualTo("moderator");
    assertThat(client("operator").admin("GET", job).status()).isEqualTo(403);
    assertThat(gateway.client().admin("GET", "/metrics").text())
        .contains("tallygate_key_requests_total{key=\"moderator\"}");
    assertThat(gateway.log())
        .containsOnlyOnce(
            "The key moderator called DELETE /admin/users/{user}: status 202, request audited")
        .doesNotContain("someone-private", secret("moderator"));
  }

  @Test
  void aFileHoldsSeveralKeysAndAnEmptyOneRevokesThemAll() throws IOException {
    Path file = folder.resolve("rotating");
    Files.writeString(file, secret("rotating") + "\r\n" + secret("next"));
    awaitStatus("next", 200);
    awaitStatus("rotating", 200);

    Files.writeString(file, "short");
    Waiting.until(
        "the short key is refused",
        Duration.ofSeconds(10),
        () -> gateway.log().contains("shorter than 16 bytes"));
    assertThat(gateway.client().withBearer("short").read("1").status()).isEqualTo(401);

    Files.writeString(file, secret("operator"));
    Waiting.until(
        "the shared key is refused",
        Duration.ofSeconds(10),
        () -> gateway.log().contains("give each its own"));
    assertThat(client("next").read("1").status()).isEqualTo(200);

    Files.writeString(file, "");
    awaitStatus("next", 401);
  }

  @Test
  void serveRefusesAShortKey() {
    var result =
        GatewayProcess.of(TestServers.newDatabase(), null)
            .setting("TALLYGATE_ADMIN_KEYS", "fifteen-bytes-x")
            .run("serve");

    assertThat(result.err())
        .contains("TALLYGATE_ADMIN_KEYS", "shorter than 16 bytes")
        .doesNotContain("fifteen-bytes-x");
  }

  private static JsonObject cartOf(String... types) {
    return JsonObject.of(
        "lines",
        Stream.of(types)
            .map(type -> JsonObject.of("type", type, "id", "c", "counter", "stock"))
            .toList());
  }

  private static void awaitStatus(String name, int status) {
    Waiting.until(
        name + " gets " + status,
        Duration.ofSeconds(10),
        () -> client(name).read("1").status() == status);
  }

  private static Client client(String name) {
    return gateway.client().withBearer(secret(name));
  }

  private static String secret(String name) {
    return name + "-0123456789abcdef";
  }
}
