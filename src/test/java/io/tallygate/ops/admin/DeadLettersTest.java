package io.tallygate.ops.admin;

import static io.tallygate.testing.BulkLikes.like;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes that Redis accepts and PostgreSQL refuses, and the admin listener that shows them. */
@Tag("slow")
class DeadLettersTest {
  private static final String LETTERS = "/admin/dead-letters";
  private static final Duration HEAL_LIMIT = Duration.ofSeconds(5);

  private static Sql sql;
  private static GatewayProcess gateway;
  private static Client client;

  @BeforeAll
  static void start() {
    sql = new Sql(TestServers.newDatabase());
    gateway = GatewayProcess.of(sql.url(), TestServers.newRedis()).start();
    client = gateway.client();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @BeforeEach
  void ban() {
    StoreBackdoor.refuseBannedUsers(sql);
  }

  @AfterEach
  void leaveNoLetters() {
    client.awaitDrained();
    StoreBackdoor.acceptBannedUsers(sql);
    replay();
    assertThat(letters()).isEmpty();
  }

  @Test
  void aRefusedChangeIsListedOnceAndTheRestGoOn() {
    send(
        like(client, "mixed", "ada"), like(client, "mixed", "banned"), like(client, "mixed", "bo"));

    assertThat(sql.count("post", "mixed", "like")).isEqualTo(2);
    assertThat(client.status().body().getLong("deadLetters")).isOne();
    assertThat(letters()).hasSize(1);
    JsonObject letter = letters().get(0);
    assertThat(letter.getMap())
        .containsAllEntriesOf(like(client, "mixed", "banned").getMap())
        .containsKeys("letter", "at", "refusedAt");
    assertThat(letter.getString("reason")).contains(StoreBackdoor.BAN);
  }

  @Test
  void theCacheForgetsARefusedChange() {
    send(like(client, "healed", "ada"), like(client, "healed", "banned"));

    awaitLikes("healed", 1);

    assertThat(client.read("healed", "banned").mine()).isEmpty();
    assertThat(client.read("healed", "ada").mine()).containsExactly("like");
  }

  @Test
  void aReplayKeepsWhatIsStillRefusedAndStoresTheRest() {
    send(like(client, "replayed", "banned"));
    awaitLikes("replayed", 0);
    var before = letters();

    assertThat(replay()).isEqualTo(JsonObject.of("stored", 0, "refused", 1, "next", null));
    assertThat(letters()).isEqualTo(before);

    StoreBackdoor.acceptBannedUsers(sql);
    assertThat(replay()).isEqualTo(JsonObject.of("stored", 1, "refused", 0, "next", null));
    assertThat(sql.count("post", "replayed", "like")).isOne();
    awaitLikes("replayed", 1);
    assertThat(client.read("replayed", "banned").mine()).containsExactly("like");
  }

  @Test
  void aReplayedLikeDoesNotUndoALaterUnlike() {
    send(like(client, "regretted", "banned"));
    StoreBackdoor.acceptBannedUsers(sql);
    client.durable().unreact("regretted", "like", "banned");

    assertThat(replay().getInteger("stored")).isOne();

    assertThat(sql.count("post", "regretted", "like")).isZero();
  }

  @Test
  void pagesAndAReplayReachEveryLetter() {
    var users = IntStream.range(0, 120).mapToObj(n -> "banned-" + n).toList();
    send(users.stream().map(user -> like(client, "paged", user)).toArray(JsonObject[]::new));

    var pages = new ArrayList<List<JsonObject>>();
    for (String cursor = ""; cursor != null && pages.size() < 10; ) {
      Reply page = client.admin("GET", LETTERS + "?limit=40&cursor=" + cursor);
      pages.add(page.items());
      cursor = page.body().getString("next");
    }
    StoreBackdoor.acceptBannedUsers(sql);

    assertThat(pages).extracting(List::size).containsExactly(40, 40, 40);
    assertThat(pages.stream().flatMap(List::stream).map(letter -> letter.getString("user")))
        .containsExactlyInAnyOrderElementsOf(users);
    assertThat(replay().getInteger("stored")).isEqualTo(120);
  }

  @Test
  void aDurableWriteLearnsThatItWasRefused() {
    var alone = client.durable().react("durable", "like", "banned");
    var batch = List.of(like(client, "durable", "banned-too"), like(client, "durable", "ada"));
    var results = client.durable().changes(batch).results();

    assertThat(alone.status() + " " + alone.code()).isEqualTo("422 refused");
    assertThat(results).extracting(result -> result.getInteger("status")).containsExactly(422, 200);
    assertThat(sql.count("post", "durable", "like")).isOne();
  }

  @Test
  void aRefusedTapThatIsThenAcknowledgedGetsItsLetter() {
    Client dated = client.withQuery("at", Instant.now());
    assertThat(dated.durable().react("owed", "like", "banned").status()).isEqualTo(422);

    assertThat(dated.react("owed", "like", "banned").status()).isEqualTo(200);

    client.awaitDrained();
    assertThat(letters()).hasSize(1);
  }

  @Test
  void aRefusalIsFinalAndTheSameTapCanBeMadeAgain() {
    Client dated = client.withQuery("at", Instant.now());
    assertThat(dated.durable().react("final", "like", "banned").code()).isEqualTo("refused");
    client.awaitDrained();
    StoreBackdoor.acceptBannedUsers(sql);
    assertThat(letters()).isEmpty();
    assertThat(replay().getInteger("stored")).isZero();
    assertThat(sql.count("post", "final", "like")).isZero();

    assertThat(dated.durable().react("final", "like", "banned").status()).isEqualTo(200);
    assertThat(sql.count("post", "final", "like")).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /admin/status",
    "GET, /admin/dead-letters",
    "POST, /admin/dead-letters/replay",
    "POST, /admin/reconcile",
    "GET, /admin/jobs/any"
  })
  void onlyAnAdminKeyOpensAnAdminRoute(String method, String path) {
    for (String credential : new String[] {null, "wrong", GatewayProcess.SERVICE_KEY}) {
      assertThat(client.withBearer(credential).admin(method, path).status()).isEqualTo(401);
    }
    assertThat(client.call(method, path).status()).as("on the public listener").isEqualTo(404);
  }

  @ParameterizedTest
  @CsvSource({
    "/admin/dead-letters?limit=201, 400 invalid_parameter",
    "/admin/dead-letters?cursor=YWRh, 400 invalid_cursor",
    "/admin/jobs/any, 404 unknown_job",
    "/admin/jobs/00000000-0000-0000-0000-000000000000, 404 unknown_job"
  })
  void aBadAdminRequestNamesItsFault(String path, String why) {
    var reply = client.admin("GET", path);

    assertThat(reply.status() + " " + reply.code()).isEqualTo(why);
  }

  private static void send(JsonObject... changes) {
    BulkLikes.send(client, List.of(changes));
    client.awaitDrained();
  }

  private static void awaitLikes(String id, long likes) {
    Waiting.until(id + " shows " + likes, HEAL_LIMIT, () -> client.read(id).count("like") == likes);
  }

  private static List<JsonObject> letters() {
    return client.admin("GET", LETTERS).items();
  }

  private static JsonObject replay() {
    return client.admin("POST", LETTERS + "/replay").body();
  }
}
