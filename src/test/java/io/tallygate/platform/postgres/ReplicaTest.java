package io.tallygate.platform.postgres;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.Calls.say;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.Reply;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.TestPooler;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * A gateway with a streaming standby, whose log of statements shows what was read there. The
 * standby is reached as a role of its own, so that a test can break that role's queries alone.
 */
@Tag("slow")
@RunsInBackground
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicaTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final String PASSWORD = "the-readers-password";
  private static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, top: true, trending: true, history: 30d }
          comment: { kind: comments, likes: comment.like }
        comment:
          like:    { kind: reaction }
        item:
          stock:   { kind: exact }
      """;

  private static TestPostgres primary;
  private static TestPostgres standby;
  private static TestRedis redis;
  private static Path urlFile;
  private static GatewayProcess gateway;
  private static Client client;

  /** Every test relies on a gateway that became ready while its replica was frozen. */
  @BeforeAll
  static void start() throws IOException {
    primary = TestPostgres.start();
    primary
        .sql()
        .run("CREATE ROLE reader LOGIN PASSWORD '" + PASSWORD + "' IN ROLE pg_read_all_data");
    primary.sql().run("CREATE DATABASE idle");
    new TestDatabase(primary.url().replaceFirst("postgres$", "idle")).start().close();
    standby = primary.startStandby();
    primary.stopWaitingForStandby();
    standby.set("log_statement", "all");
    standby.set("max_standby_streaming_delay", "100ms");
    redis = TestRedis.start();
    urlFile = Files.writeString(Cleanup.temporaryFolder().resolve("url"), urlOf(standby));
    gateway =
        GatewayProcess.of(primary.url(), redis.url())
            .config(CONFIG)
            .jvmFlags(ProductLog.FLAG)
            .setting("TALLYGATE_POSTGRES_REPLICA_URL_FILE", urlFile.toString());
    standby.freeze();
    try {
      client = gateway.start().client();
      assertThat(client.status().body().getString("replica")).isEqualTo("down");
    } finally {
      standby.thaw();
    }
  }

  @AfterAll
  static void stop() {
    gateway.close();
    redis.close();
    standby.close();
    primary.close();
  }

  @BeforeEach
  void awaitInUse() {
    Waiting.until(
        "the replica is in use",
        TIMEOUT,
        () -> client.status().body().getString("replica").equals("up"));
  }

  @Test
  void listsRankingsHistoryAndAUsersExportAreReadOnTheStandby() {
    like("read", "rita");
    like("read", "rob");
    String thread = say(client, "read", "rita", null);
    String reply = say(client, "read", "rob", thread);
    String comments = client.target("read") + "/comments";
    mark(client, "read", "tags", List.of("cats"));

    awaitOnStandby(
        "api/reactors", () -> assertThat(reactors("read")).containsExactly("rob", "rita"));
    awaitOnStandby("api/reacted_to", () -> assertThat(likedBy("rita")).containsExactly("read"));
    awaitOnStandby(
        "features/comments/read_threads", () -> assertThat(ids(comments)).containsExactly(thread));
    awaitOnStandby(
        "features/comments/read_best_threads",
        () ->
            assertThat(values(client.withQuery("order", "top").call("GET", comments), "id"))
                .containsExactly(thread));
    awaitOnStandby(
        "features/comments/read_replies",
        () -> assertThat(ids(comments + "/" + thread + "/replies")).containsExactly(reply));
    awaitOnStandby(
        "features/history/read_gains",
        () ->
            assertThat(
                    values(
                        client.call("GET", client.target("read") + "/counters/like/history"),
                        "count"))
                .contains("2"));
    awaitOnStandby(
        "features/rankings/rank_leaders",
        () -> assertThat(ids("/v1/trending/post/like")).contains("read"));
    assertThat(ids("/v1/trending/post/like?tag=cats")).containsExactly("read");
    Waiting.until("the top list has it", TIMEOUT, () -> ids("/v1/top/post/like").contains("read"));
    awaitOnStandby(
        "features/rankings/read_top", () -> assertThat(ids("/v1/top/post/like")).contains("read"));
    awaitOnStandby(
        "ops/users/export_reactions",
        () ->
            assertThat(
                    client
                        .admin("GET", "/admin/users/rob/export")
                        .text()
                        .lines()
                        .filter(line -> line.contains("\"read\"")))
                .hasSize(2));

    assertThat(
            primary
                .sql()
                .number("SELECT count(*) FROM tallygate.rankings WHERE 'read' = ANY (targets)"))
        .isOne();
    assertThat(standby.log())
        .doesNotContain(asLogged("features/rankings/read_ranking"), "read-only transaction");
    assertThat(MetricsScrape.of(client).sum("tallygate_replica_up")).isOne();
    assertThat(reads("answered")).isGreaterThanOrEqualTo(9);
    assertThat(gateway.log()).contains("The replica is in use").doesNotContain(PASSWORD);
  }

  @Test
  void cacheFillsAndWritesNeverReachTheStandby() throws IOException {
    double misses = MetricsScrape.of(client).sum("tallygate_cache_misses_total");

    assertThat(client.read("cold", "carl").count("like")).isZero();
    like("colder", "carl");
    String comment = say(client, "colder", "carl", null);
    assertThat(client.withType("item").add("cold", "stock", 3, "key").status()).isEqualTo(200);
    assertThat(ids("/v1/users/carl/comments/post")).containsExactly(comment);
    assertThat(likedBy("carl")).containsExactly("colder");
    mark(client, "colder", "state", "hidden");

    assertThat(likedBy("carl")).isEmpty();
    assertThat(MetricsScrape.of(client).sum("tallygate_cache_misses_total")).isGreaterThan(misses);
    Path root = Path.of("src/main/resources/sql");
    try (Stream<Path> files = Files.walk(root)) {
      String log = standby.log();
      assertThat(
              files
                  .filter(Files::isRegularFile)
                  .map(file -> root.relativize(file).toString().replace(".sql", ""))
                  .filter(
                      name -> name.startsWith("counters/") || name.startsWith("features/exact/")))
          .isNotEmpty()
          .noneMatch(name -> log.contains(asLogged(name)));
      assertThat(log).doesNotContain(asLogged("features/comments/read_by_author"));
    }
  }

  @Test
  void whileReplayIsPausedNothingStaleIsShownEvenBeforeTheGatewayNotices() throws IOException {
    for (String user : List.of("pam", "pat", "paul")) {
      like("paused", user);
    }
    like("hidden", "pam");
    String deleted = say(client, "paused", "pam", null);
    String comments = client.target("paused") + "/comments";
    String list = client.target("paused") + "/reactions/like";
    Reply firstPage = client.withQuery("limit", 1).call("GET", list);

    standby.sql().run("SELECT pg_wal_replay_pause()");
    try {
      String posted = say(client, "paused", "pat", null);
      assertThat(ids(comments)).containsExactly(posted, deleted);
      assertThat(client.call("DELETE", comments + "/" + deleted).status()).isBetween(200, 204);
      assertThat(ids(comments)).containsExactly(posted);
      mark(client, "hidden", "state", "hidden");
      assertThat(likedBy("pam")).containsExactly("paused");
      assertThat(values(firstPage, "user")).containsExactly("paul");
      assertThat(
              values(
                  client.withQuery("cursor", firstPage.body().getString("next")).call("GET", list),
                  "user"))
          .containsExactly("pat", "pam");

      awaitNotInUse("its replay is paused");
      assertThat(MetricsScrape.of(client).sum("tallygate_replica_up")).isZero();
      assertThat(gateway.log()).contains("The replica is not in use: ");
      Path folder = Cleanup.temporaryFolder();
      assertThat(export(folder).err()).contains("its replay is paused");
      assertHoldsAllReactions(folder);
    } finally {
      standby.sql().run("SELECT pg_wal_replay_resume()");
    }
  }

  @Test
  void aStandbyThatHasReplayedAllItReceivedStillLagsIfItReceivesNothing() {
    like("cut off", "eve");
    long sender = primary.sql().number("SELECT pid FROM pg_stat_replication");
    primary.setAccessRules("host all all 127.0.0.1/32 scram-sha-256");
    try {
      primary.sql().run("SELECT pg_terminate_backend(" + sender + ")");
      runJob(client, "DELETE", "/admin/users/eve", null);
      like("cut off", "ed");

      assertThat(reactors("cut off")).containsExactly("ed");
      awaitNotInUse("lags by more than 250 ms");
    } finally {
      primary.setAccessRules(
          "host all all 127.0.0.1/32 scram-sha-256\nhost replication all 127.0.0.1/32 scram-sha-256");
      standby.set("wal_retrieve_retry_interval", "100ms");
    }
  }

  @Test
  void thePrimaryAnswersForAFrozenStandbyAndAKilledOne() {
    like("away", "amy");

    standby.freeze();
    try {
      assertThat(reactors("away")).containsExactly("amy");
      awaitNotInUse("no answer in time");
    } finally {
      standby.thaw();
    }
    awaitInUse();
    standby.crash();
    try {
      assertThat(reactors("away")).containsExactly("amy");
      assertThat(ids("/v1/trending/post/like?hours=2")).contains("away");
      awaitNotInUse("");
    } finally {
      standby.restart();
    }

    assertThat(gateway.log()).doesNotContain("PostgreSQL is down");
  }

  @Test
  void thePrimaryAnswersAQueryThatFailsOrHangsOnAHealthyStandby() {
    like("broken", "bea");
    String comment = say(client, "broken", "bea", null);
    double before = reads("fallback");

    filterReads("hourly_gains", "1 / (pg_backend_pid() * 0) = 1");
    filterReads("comments", "pg_sleep(30) IS NOT NULL");
    try {
      assertThat(ids("/v1/trending/post/like?hours=3")).contains("broken");
      assertThat(ids(client.target("broken") + "/comments")).containsExactly(comment);
    } finally {
      unfilterReads("hourly_gains");
      unfilterReads("comments");
    }

    assertThat(reads("fallback")).isGreaterThanOrEqualTo(before + 2);
    assertThat(gateway.log()).doesNotContain("PostgreSQL is down");
  }

  @Test
  void anExportThatARecoveryConflictCancelsStartsOverOnThePrimary() throws IOException {
    like("cancelled", "cy");
    say(client, "cancelled", "cy", null);
    Path folder = Cleanup.temporaryFolder();
    filterReads("comments", "pg_sleep(30) IS NOT NULL");

    var export = CompletableFuture.supplyAsync(() -> export(folder));
    try {
      var stuck =
          "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%every comment%'";
      Waiting.until(
          "the export has got to its last file", TIMEOUT, () -> standby.sql().number(stuck) == 1);
    } finally {
      // The standby must cancel the export to replay this statement's lock.
      unfilterReads("comments");
    }

    assertThat(export.join().err())
        .contains("starts over on the primary", "conflict with recovery");
    assertHoldsAllReactions(folder);
    assertThat(Files.readString(folder.resolve("comments.csv"))).containsOnlyOnce("by cy");
  }

  @Test
  void aChangedUrlIsUsedAndListsAndExportsWorkThroughAPooler() throws IOException {
    try (var pooler = TestPooler.inFrontOf(urlOf(standby))) {
      Files.writeString(urlFile, pooler.url());
      Waiting.until(
          "the pooler is in use",
          TIMEOUT,
          () -> gateway.log().contains("in use, at 127.0.0.1:" + pooler.port()));
      like("pooled", "poe");
      double before = reads("answered");
      Path folder = Cleanup.temporaryFolder();

      awaitOnStandby("api/reactors", () -> assertThat(reactors("pooled")).containsExactly("poe"));
      assertThat(reads("answered")).isGreaterThan(before);
      awaitOnStandby("ops/transfer/export_reactions", () -> export(folder));
      assertHoldsAllReactions(folder);
    } finally {
      Files.writeString(urlFile, urlOf(standby));
      awaitNotInUse("");
    }
  }

  @Test
  void aCommandUsesTheStandbyOfADatabaseThatNoGatewayWritesTo() throws SQLException {
    try (Connection connection = connectToIdleDatabase(standby);
        var statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_is_in_recovery()")) {
      assertThat(row.next() && row.getBoolean(1)).isTrue();
    }
  }

  /** A promotion cannot be undone, so this runs last. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aPromotedStandbyItsOwnStandbyAndOtherDatabasesAreNotUsed() throws IOException {
    standby.promote();
    like("promoted", "pia");
    assertThat(reactors("promoted")).containsExactly("pia");
    awaitNotInUse("is not a standby");

    try (var ofCopy = standby.startStandby()) {
      // The copy's WAL gets ahead of the primary's, so positions alone would not tell.
      standby.sql().run("CREATE TABLE filler (); SELECT pg_switch_wal()");
      Files.writeString(urlFile, urlOf(ofCopy));
      awaitNotInUse("follows another copy of the database");
      assertThatThrownBy(() -> connectToIdleDatabase(ofCopy)).hasMessageContaining("timeline");
      assertThat(reactors("promoted")).containsExactly("pia");

      standby.sql().run("UPDATE tallygate.deployment SET id = gen_random_uuid()");
      awaitNotInUse("has another deployment's database");

      standby.sql().run("ALTER SCHEMA tallygate RENAME TO other");
      awaitNotInUse("lacks the schema");
    }
  }

  private static String urlOf(TestPostgres server) {
    return server.url("reader", PASSWORD, "postgres");
  }

  private static Connection connectToIdleDatabase(TestPostgres replica) throws SQLException {
    return ReplicaConnector.connect(
        TestDatabase.settings(primary.url("reader", PASSWORD, "idle")),
        TestDatabase.settings(replica.url("reader", PASSWORD, "idle")),
        TIMEOUT);
  }

  private static void like(String id, String user) {
    assertThat(client.durable().react(id, "like", user).changed()).isTrue();
  }

  private static List<String> reactors(String id) {
    return values(client.call("GET", client.target(id) + "/reactions/like"), "user");
  }

  private static List<String> likedBy(String user) {
    return ids("/v1/users/" + user + "/reactions/post/like");
  }

  private static List<String> ids(String path) {
    return values(client.call("GET", path), "id");
  }

  private static List<String> values(Reply page, String field) {
    return page.items().stream().map(item -> String.valueOf(item.getValue(field))).toList();
  }

  private static double reads(String result) {
    return MetricsScrape.of(client).sum("tallygate_replica_reads_total", result);
  }

  private static ChildProcess.Result export(Path folder) {
    ChildProcess.Result result = gateway.run("export", folder.toString());
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result;
  }

  private static void assertHoldsAllReactions(Path folder) throws IOException {
    long stored = primary.sql().number("SELECT count(*) FROM tallygate.reactions");
    assertThat(Files.readAllLines(folder.resolve("reactions.csv")))
        .doesNotHaveDuplicates()
        .hasSize((int) stored + 1);
  }

  /** Adds a condition to the reader's queries. The primary's superuser is exempt from it. */
  private static void filterReads(String table, String condition) {
    primary
        .sql()
        .run(
            "ALTER TABLE tallygate.%1$s ENABLE ROW LEVEL SECURITY; CREATE POLICY test ON tallygate.%1$s USING (%2$s)"
                .formatted(table, condition));
  }

  private static void unfilterReads(String table) {
    primary
        .sql()
        .run(
            "ALTER TABLE tallygate.%1$s DISABLE ROW LEVEL SECURITY; DROP POLICY test ON tallygate.%1$s"
                .formatted(table));
  }

  /** Repeats a read until the standby runs its statement, because a busy machine makes it lag. */
  private static void awaitOnStandby(String statement, Runnable read) {
    int before = standby.log().length();
    Waiting.until(
        "the standby runs " + statement,
        TIMEOUT,
        () -> {
          read.run();
          return standby.log().indexOf(asLogged(statement), before) >= 0;
        });
  }

  /** PostgreSQL's log indents every line of a statement but the first. */
  private static String asLogged(String statement) {
    return SqlStatement.text(statement).strip().replace("\n", "\n\t");
  }

  private static void awaitNotInUse(String cause) {
    Waiting.until(
        "the replica is not in use: " + cause,
        TIMEOUT,
        () -> {
          JsonObject status = client.status().body();
          assertThat(status.getString("postgres")).isEqualTo("up");
          return status.getString("replica").equals("down")
              && status.getString("replicaCause").contains(cause);
        });
    assertThat(client.isReady()).isTrue();
  }
}
