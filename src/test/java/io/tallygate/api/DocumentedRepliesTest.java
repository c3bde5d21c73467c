package io.tallygate.api;

import static io.tallygate.api.Expectations.expect;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.JwksServer;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Provokes what the OpenAPI document describes, and checks each reply against it.
 *
 * <p>The last tests take the stores away, and then look for anything documented that no test met.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DocumentedRepliesTest {
  private static final int LAST = Integer.MAX_VALUE;
  private static final int USER_LIMIT = 10;
  private static final String CONFIG =
      """
      types:
        user:
          follow:  { kind: reaction }
        post:
          like:    { kind: reaction, write: users }
          vote:    { kind: reaction, list: public, self: false }
          view:    { kind: tally, write: users }
      %slimits: { userWritesPerHour: %d }
      jwt: { jwksUrl: '%s', issuer: '%s', audience: %s }
      http: { bodyTimeout: 1s, maxStreams: 2 }
      %s
      """;

  /**
   * A call that succeeds for a service. The tests send it in other ways too, and expect 403 for the
   * user {@code bo} and 503 while the stores are down. Its path has one {@code %s}, for the type.
   */
  private record Sample(String method, String path, boolean writes) {
    Reply sentBy(Client client) {
      return sentBy(client, "post");
    }

    Reply sentBy(Client client, String type) {
      return client.call(method, path.formatted(type));
    }
  }

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample("PUT", "/v1/targets/%s/1/reactions/like?user=ada", true),
          new Sample("DELETE", "/v1/targets/%s/1/reactions/like?user=ada", true),
          new Sample("POST", "/v1/targets/%s/1/counters/view?user=ada", true),
          new Sample("GET", "/v1/targets/%s/1?user=ada", false),
          new Sample("GET", "/v1/targets/%s?id=1&id=2&user=ada", false),
          new Sample("GET", "/v1/targets?target=%s/1&target=item/1&user=ada", false),
          new Sample("GET", "/v1/targets/%s/1/reactions/like", false),
          new Sample("GET", "/v1/users/ada/reactions/%s/like", false));

  private static GatewayProcess gateway;
  private static TestRedis redis;
  private static Sql sql;
  private static Client service;

  @BeforeAll
  static void start() throws IOException {
    sql = new Sql(TestServers.newDatabase());
    redis = TestRedis.start();
    var brokenKeys = Cleanup.atExit(new JwksServer());
    gateway =
        GatewayProcess.of(sql.url(), redis.url())
            .config(
                CONFIG.formatted(
                    KindReplies.TYPES,
                    USER_LIMIT,
                    brokenKeys.url(),
                    TokenSigner.ISSUER,
                    TokenSigner.AUDIENCE,
                    AdminReplies.keySettings()))
            .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
            .start();
    service = gateway.client();
  }

  @AfterAll
  static void stop() {
    gateway.close();
    redis.close();
  }

  @Test
  void eachRouteAnswersAndRefusesAsDocumented() {
    for (Sample sample : SAMPLES) {
      expect(200, sample.sentBy(service));
      expect("invalid_encoding", sample.sentBy(service, "%FF"));
      expect("unknown_type", sample.sentBy(service, "clip"));
    }
  }

  @Test
  void readinessIsAsDocumentedAndNeverCached() {
    var reply = expect(200, service.withBearer(null).call("GET", "/health/ready"));

    assertThat(reply.headers().get("Cache-Control")).isEqualTo("no-store");
  }

  @Test
  void theOtherKindsAreAsDocumented() {
    new KindReplies(service, sql).provoke(USER_LIMIT);
    new StateReplies(service).provoke(user("cy"));
  }

  @Test
  void everyRouteRefusesATokenThatIsBadOrCannotBeVerified() {
    var unverifiable = service.withBearer(TokenSigner.ec("unpublished").token("ada"));
    for (Operation operation : Operation.all()) {
      if (!operation.isAdmin()) {
        String path = operation.path().replaceAll("\\{\\w+}", "x");
        expect("unauthorized", service.withBearer("wrong").call(operation.method(), path));
        expect("unavailable", unverifiable.call(operation.method(), path));
      }
    }
  }

  /** This comes late, so that the lists have what the other tests left. */
  @Test
  @Order(LAST - 2)
  void theAdminRoutesAreAsDocumented() {
    new AdminReplies(service, sql).provoke();
  }

  @Test
  void aUserIsForbiddenAndLimited() {
    var ada = user("ada");
    var view = ada.change("add", "1", "view");
    var batch = expect(200, ada.changes(Collections.nCopies(USER_LIMIT + 1, view)));

    assertThat(batch.results().get(USER_LIMIT).getInteger("status")).isEqualTo(429);
    expect("forbidden", ada.withQuery("user", "bo").changes(List.of()));
    for (Sample sample : SAMPLES) {
      expect("forbidden", sample.sentBy(user("bo")));
      if (sample.writes()) {
        expect("rate_limited", sample.sentBy(ada));
      }
    }
  }

  @Test
  void pagesAreAsDocumented() {
    for (String other : List.of("a", "b")) {
      service.durable().react("paged", "like", other);
      service.durable().react(other, "like", "pager");
    }
    for (String path :
        List.of("/v1/targets/post/paged/reactions/like", "/v1/users/pager/reactions/post/like")) {
      var first = expect(200, service.withQuery("limit", 1).call("GET", path));
      var rest = service.withQuery("cursor", first.body().getString("next"));
      assertThat(expect(200, rest.call("GET", path)).items()).hasSize(1);
      expect("invalid_cursor", service.withQuery("cursor", "?").call("GET", path));
    }
  }

  @Test
  void streamsAreAsDocumentedUntilTheGatewayIsFull() throws IOException {
    try (var ofOneType = OpenStream.of(gateway.port(), "/v1/targets/post?id=1");
        var mixed = OpenStream.of(gateway.port(), "/v1/targets?target=post/1&target=item/1")) {
      for (OpenStream stream : List.of(ofOneType, mixed)) {
        String path = expect(200, stream.reply()).path();
        assertThat(OpenApiValidator.schemaErrors("/components/schemas/Feed", stream.data()))
            .isEmpty();
        expect(
            "unavailable", service.withHeader("Accept", OpenStream.MEDIA_TYPE).call("GET", path));
      }
    }
  }

  @Test
  void aFeedIsJsonForAClientThatAcceptsEveryTypeOfItsRoute() {
    var generated =
        service.withHeader(
            "Accept", "application/json, text/event-stream, application/problem+json");

    assertThat(expect(200, generated.feed(List.of("1"), null)).items()).hasSize(1);
  }

  @Test
  void batchesAreAsDocumented() {
    var now = Instant.now();
    var like = service.change("react", "batch", "like").put("user", "cy").put("at", now.toString());
    var view = service.change("add", "batch", "view").put("delta", -2).put("key", "k");
    var changes = List.of(like, view, service.change("add", "batch", "love"));

    assertThat(
            OpenApiValidator.schemaErrors(
                "/components/schemas/Batch", "{\"changes\":" + changes + "}"))
        .isEmpty();
    assertThat(expect(200, service.changes(changes)).results())
        .extracting(result -> result.getInteger("status"))
        .containsExactly(200, 200, 404);
    var inMillis = like.copy().put("at", now.toEpochMilli());
    assertThat(expect(200, service.changes(List.of(inMillis))).results())
        .extracting(result -> result.getInteger("status"))
        .containsExactly(200);
    expect("too_many_changes", service.changes(Collections.nCopies(501, like)));
    expect("invalid_field", service.call("POST", "/v1/changes", "{}"));
    expect("body_too_large", service.call("POST", "/v1/changes", new byte[300_000]));
  }

  @Test
  void malformedRequestsAreAsDocumented() {
    var views = service.target("1") + "/counters/view";
    expect("invalid_id", service.read("\n"));
    expect("invalid_json", service.call("POST", views, "["));
    expect("unknown_field", service.call("POST", views, "{\"by\": 1}"));
    expect("invalid_parameter", service.withQuery("user", "a").read("1", "b"));
    expect("invalid_header", service.add("1", "view", 1, "\"a\"b\""));
    expect("invalid_time", service.withQuery("at", "noon").react("1", "like", "cy"));
    expect("missing_user", service.react("1", "like", null));
    expect("too_many_ids", service.feed(Collections.nCopies(101, "1"), null));
    expect("malformed_http", service.withHeader("No Spaces", "1").read("1"));
    expect("unknown_counter", service.react("1", "love", "cy"));
    expect("wrong_kind", service.react("1", "view", "cy"));
    expect("body_too_large", service.call("POST", views, new byte[300_000]));
    expect("uri_too_long", service.read("x".repeat(66_000)));
    expect("headers_too_large", service.withHeader("Padding", "x".repeat(17_000)).read("1"));
  }

  @Test
  void aBodyThatNeverComesIsAsDocumented() throws IOException {
    var request =
        "POST /v1/changes HTTP/1.1\r\nAuthorization: Bearer %s\r\nContent-Length: 9\r\n\r\n";
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), gateway.port())) {
      socket.setSoTimeout(15_000);
      socket.getOutputStream().write(request.formatted(GatewayProcess.SERVICE_KEY).getBytes(UTF_8));
      var input = new Scanner(socket.getInputStream(), UTF_8);
      var whole = input.findWithinHorizon("[^}]*}", 0).split("\r\n\r\n", 2);
      var type = MultiMap.caseInsensitiveMultiMap().add("Content-Type", "application/problem+json");

      assertThat(whole[0]).startsWith("HTTP/1.1 408").contains(type.get("Content-Type"));
      expect("body_too_slow", new Reply("POST", "/v1/changes", 408, type, whole[1]));
    }
  }

  @Test
  void writesThatCannotApplyAreAsDocumented() {
    StoreBackdoor.refuseBannedUsers(sql);
    service.add("keyed", "view", 1, "k");

    expect("tap_too_old", service.withQuery("at", 0).react("1", "like", "cy"));
    expect("tap_too_old", service.withQuery("at", 0).unreact("1", "like", "cy"));
    expect("out_of_range", service.add("1", "view", Long.MAX_VALUE));
    expect("key_reused", service.add("keyed", "view", 2, "k"));
    expect("refused", service.durable().react("closed", "like", "banned"));
  }

  @Test
  void theDocumentAndItsPageAreServedToAnyone() {
    var anyone = service.withBearer(null);
    var page = expect(200, anyone.call("GET", "/v1/docs"));
    var links = Pattern.compile("(?:src|href)=\"(?!data:)(.*?)\"").matcher(page.text());

    assertThat(expect(200, anyone.call("GET", "/v1/openapi.json")).text())
        .isEqualTo(ApiDocs.joinedDocument().toString());
    assertThat(page.headers().get("Content-Security-Policy")).startsWith("default-src 'none'");
    assertThat(links.results().map(link -> link.group(1)))
        .hasSize(4)
        .allSatisfy(link -> expect(200, anyone.call("GET", "/v1/" + link)));
    assertThat(expect(308, anyone.call("GET", "/v1/docs/")).headers().get("Location"))
        .isEqualTo("../docs");
    expect("unknown_route", anyone.call("GET", "/v1/docs/..%2Fcommon.yaml"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "targets/post/still",
        "targets/post?id=still",
        "targets?target=post/still",
        "targets/post/still/reactions/vote",
        "openapi.json",
        "docs",
        "docs/start.js"
      })
  void anAnonymousReadCanBeRevalidated(String path) {
    var anyone = service.withBearer(null);
    String tag = expect(200, anyone.call("GET", "/v1/" + path)).headers().get("ETag");

    expect(304, anyone.withHeader("If-None-Match", tag).call("GET", "/v1/" + path));
  }

  @Test
  @Order(LAST - 1)
  void faultsAreAsDocumented() {
    redis.kill();
    assertThat(expect(200, service.read("1", "ada")).body().getBoolean("degraded")).isTrue();

    var name = sql.column("SELECT current_database()").get(0);
    var neighbour = new Sql(TestServers.newDatabase());
    neighbour.run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false");
    neighbour.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = ?", name);

    Concurrently.run(SAMPLES.size(), i -> SAMPLES.get(i).sentBy(service))
        .forEach(reply -> expect(reply.path().matches(".*\\?(id|target)=.*") ? 200 : 503, reply));
    assertThat(expect(200, service.feed(List.of("unseen"), null)).items().get(0).fieldNames())
        .contains("problem");
    new AdminReplies(service, sql).provokeWithoutStores();
  }

  @Test
  @Order(LAST)
  void allThatIsDocumentedWasMet() {
    // Only a bug gives that one.
    assertThat(Expectations.unmet()).containsExactly("internal_error");
  }

  private static Client user(String id) {
    return service.withBearer(TokenSigner.SHARED.token(id));
  }
}
