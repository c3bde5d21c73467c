package io.tallygate.ops.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two days of two gateways, which both have the webhook. Its URL changes while the first runs. */
@TestMethodOrder(OrderAnnotation.class)
@Tag("slow")
@RunsInBackground
class SummaryTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final String HOOK = "/hooks/hush-hush?token=hush-hush";
  private static final String CONFIG =
      """
      reconcile: { at: '%s' }
      types:
        post:
          like: { kind: reaction, trending: true }
          view: { kind: tally }
      """;

  private record Post(String uri, String key, JsonObject body) {}

  private static final List<Post> posts = new CopyOnWriteArrayList<>();
  private static volatile LocalDate today;
  private static HttpServer receiver;
  private static Path hookFile;
  private static Sql sql;
  private static GatewayProcess first;
  private static GatewayProcess second;
  private static Client client;

  @BeforeAll
  static void start() throws IOException {
    receiver =
        HttpServer.create(new InetSocketAddress(InetAddresses.forString(Loopback.HOST), 0), 0);
    receiver.createContext("/", SummaryTest::receive);
    receiver.start();
    var due = LocalDateTime.now(UTC).truncatedTo(MINUTES);
    today = due.toLocalDate();
    sql = new Sql(TestServers.newDatabase());
    hookFile = Cleanup.temporaryFolder().resolve("webhook");
    setWebhook("/replaced");
    first = gateway("off").start();
    setWebhook(HOOK);
    Waiting.until("the new URL is read", LIMIT, () -> first.log().contains("webhook URL again"));
    second = gateway(due.toLocalTime().toString());
    client = first.client();
  }

  @AfterAll
  static void stop() {
    first.close();
    second.close();
    receiver.stop(0);
  }

  @Test
  @Order(1)
  void theNightlyReconcileIsFollowedByOneSummaryWhichIsPostedUntilItIsTaken() {
    BulkLikes.byFans(client, "liked", 0, 3);
    BulkLikes.byFans(client, "skewed", 0, 2);
    StoreBackdoor.skewCounts(sql, "skewed", 40);

    second.start();

    JsonObject shown = awaitWebhook(today, "sent");
    JsonObject summary = shown.getJsonObject("summary");
    assertThat(summary.getJsonObject("reconcile"))
        .isEqualTo(JsonObject.of("state", "done", "checked", 2, "repaired", 1));
    assertThat(line(summary, 0))
        .isEqualTo(
            new JsonObject(
                """
                {"type": "post", "counter": "like", "total": 5, "change": null, "targets": 2,
                 "top":    [{"id": "liked", "count": 3}, {"id": "skewed", "count": 2}],
                 "rising": [{"id": "liked", "count": 3}, {"id": "skewed", "count": 2}]}
                """));
    var expected = new Post(HOOK, "tallygate-summary-" + today, summary);
    assertThat(posts).containsExactly(expected, expected);
  }

  @Test
  @Order(2)
  void theNextSpansManyPagesShowsTheChangeAndIsGivenUpOnAtTheAttemptLimit() {
    client.unreact("liked", "like", BulkLikes.fan(0));
    sql.run(
        """
        INSERT INTO tallygate.count_rows (target, counter, type, value)
        SELECT 'v' || n, id, type_id, CASE WHEN n IN (1, 20000, 9999) THEN 9007199254740991 ELSE n END
        FROM tallygate.counters, generate_series(1, 25000) AS n WHERE name = 'view'
        """);
    sql.run(
        """
        INSERT INTO tallygate.dead_letters (change, reason, refused_at)
        VALUES ('a', 'old', now() - interval '2 days'), ('b', 'new', now())
        """);
    posts.clear();

    StoreBackdoor.endNightlyReconcile(sql, today.plusDays(1));
    awaitError(today.plusDays(1));
    sql.run("UPDATE tallygate.summaries SET attempts = 6, send_after = now() WHERE NOT sent");
    Waiting.until("the last attempt is made", LIMIT, () -> log().contains("attempt 7 of 7"));

    JsonObject summary = awaitWebhook(today.plusDays(1), "failed").getJsonObject("summary");
    assertThat(summary.getString("text")).contains("post.like: 4 (-1)").doesNotContain("liked");
    assertThat(summary.getJsonObject("deadLetters"))
        .isEqualTo(JsonObject.of("total", 2, "inLastDay", 1));
    JsonObject views = line(summary, 1);
    assertThat(views.getLong("targets")).isEqualTo(25_000);
    assertThat(views.getLong("total"))
        .isEqualTo(3 * 9007199254740991L + 25_000L * 25_001 / 2 - 30_000);
    assertThat(ids(views.getJsonArray("top")))
        .containsExactly("v1", "v20000", "v9999", "v25000", "v24999");
    assertThat(sql.number("SELECT count(*) FROM tallygate.jobs WHERE kind = 'summary'"))
        .isEqualTo(2);
    assertThat(log() + client.admin("GET", "/admin/summaries").text())
        .doesNotContain("hush", "ERROR");
  }

  @Test
  @Order(3)
  void aSummaryAtTheAttemptLimitIsSkipped() {
    sql.run("UPDATE tallygate.summaries SET send_after = now()");
    posts.clear();

    StoreBackdoor.endNightlyReconcile(sql, today.plusDays(2));
    awaitError(today.plusDays(2));

    assertThat(posts).extracting(Post::key).containsOnly("tallygate-summary-" + today.plusDays(2));
  }

  /** Takes today's at the second attempt. It hangs up on any other day's. */
  private static void receive(HttpExchange exchange) throws IOException {
    var body = new JsonObject(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    var key = exchange.getRequestHeaders().getFirst("Idempotency-Key");
    posts.add(new Post(exchange.getRequestURI().toString(), key, body));
    if (body.getString("day").equals(today.toString())) {
      exchange.sendResponseHeaders(posts.size() == 1 ? 500 : 204, -1);
    }
    exchange.close();
  }

  private static void setWebhook(String path) throws IOException {
    Files.writeString(
        hookFile, "http://" + Loopback.HOST + ":" + receiver.getAddress().getPort() + path);
  }

  private static GatewayProcess gateway(String reconcileAt) {
    return GatewayProcess.of(sql.url(), null)
        .config(CONFIG.formatted(reconcileAt))
        .setting("TALLYGATE_SUMMARY_WEBHOOK_URL_FILE", hookFile.toString());
  }

  private static JsonObject awaitWebhook(LocalDate day, String state) {
    Waiting.until("it is " + state, LIMIT, () -> state.equals(webhook(day).getString("state")));
    return latest().get(0);
  }

  private static void awaitError(LocalDate day) {
    Waiting.until("an attempt has failed", LIMIT, () -> webhook(day).getString("error") != null);
  }

  private static JsonObject webhook(LocalDate day) {
    return latest().stream()
        .filter(item -> item.getJsonObject("summary").getString("day").equals(day.toString()))
        .map(item -> item.getJsonObject("webhook"))
        .findAny()
        .orElseGet(JsonObject::new);
  }

  private static List<JsonObject> latest() {
    return client.admin("GET", "/admin/summaries").items();
  }

  private static JsonObject line(JsonObject summary, int index) {
    return summary.getJsonArray("counters").getJsonObject(index);
  }

  private static List<String> ids(JsonArray places) {
    return places.stream().map(place -> ((JsonObject) place).getString("id")).toList();
  }

  private static String log() {
    return first.log() + second.log();
  }
}
