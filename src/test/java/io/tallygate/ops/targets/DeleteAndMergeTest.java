package io.tallygate.ops.targets;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ModerationFixture.FIRST;
import static io.tallygate.testing.ModerationFixture.SECOND;
import static io.tallygate.testing.ModerationFixture.SQL;
import static io.tallygate.testing.ModerationFixture.awaitCount;
import static io.tallygate.testing.ModerationFixture.tablesWith;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.ModerationFixture;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class DeleteAndMergeTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  @Test
  void aDeletedTargetLeavesNoRowAndItsIdCanBeUsedAgain() {
    String id = "doomed";
    Instant early = Instant.now();
    mark(FIRST, id, "owner", "ada", "tags", JsonArray.of("cats"));
    FIRST.admin("PUT", "/admin/targets/post/" + id + "/shards", "{\"shards\": 2}");
    BulkLikes.byFans(FIRST, id, 0, 2500);
    FIRST.unreact(id, "like", "undecided");
    FIRST.add(id, "share", 4, "key");
    FIRST.add(id, "stock", 4, "key");
    FIRST.call("PUT", FIRST.target(id) + "/counters/stock/reservations/r");
    say(FIRST, id, "bo", say(FIRST, id, "cy", null));
    FIRST.call("DELETE", FIRST.target(id) + "/comments/" + say(FIRST, id, "di", null));
    FIRST.withType("user").durable().unreact(id, "follow", "namesake");
    FIRST.awaitDrained();

    JsonObject job = runJob(FIRST, "DELETE", "/admin/targets/post/" + id, null);

    assertThat(job.getMap())
        .containsEntry("reactions", 2500)
        .containsEntry("startedBy", "adminKeys");
    assertThat(SQL.column("SELECT user_id FROM tallygate.reaction_rows WHERE target = ?", id))
        .containsExactly("namesake");
    assertThat(SQL.column("SELECT type FROM tallygate.counts WHERE id = ?", id))
        .containsExactly("user");
    assertThat(tablesWith(SQL, id))
        .doesNotContain(
            "comments", "addition_keys", "reservations", "hourly_gains", "recent_gains");
    assertThat(mark(SECOND, id, "state", "open"))
        .isEqualTo(JsonObject.of("state", "open", "owner", null, "tags", JsonArray.of()));
    SECOND.withQuery("at", early).durable().react(id, "like", "late");
    SECOND.durable().react(id, "like", "new");
    say(SECOND, id, "new", null);
    awaitCount(FIRST, id, "like", 1);
    assertThat(Stream.of("comment", "share", "stock").map(FIRST.read(id)::count))
        .containsExactly(1L, 0L, 0L);
    assertThat(ReconcileJobs.run(FIRST).getLong("repaired")).isZero();
  }

  @Test
  void theViewsAgreeInTheMiddleOfADeletion() throws SQLException {
    BulkLikes.byFans(FIRST, "halfway", 0, 30);
    FIRST.durable().react("halfway", "dislike", "critic");
    FIRST.awaitDrained();

    // Only the last page of a deletion writes to this table.
    try (var lock = SQL.connect()) {
      lock.setAutoCommit(false);
      lock.createStatement().execute("LOCK TABLE tallygate.imported_counts IN EXCLUSIVE MODE");
      assertThat(FIRST.call("DELETE", FIRST.target("halfway")).status()).isEqualTo(204);
      Waiting.until(
          "its reactions are gone",
          TIMEOUT,
          () -> SQL.number("SELECT count(*) FROM tallygate.reactions WHERE id = 'halfway'") == 0);

      assertThat(SQL.column("SELECT value FROM tallygate.counts WHERE id = 'halfway'"))
          .containsExactly("0", "0");
    }
  }

  @Test
  void aChangeThatWasStillWaitingDoesNotReviveADeletedTarget() throws SQLException {
    FIRST.durable().react("blocker", "like", "first");
    try (var lock = SQL.connect()) {
      lock.setAutoCommit(false);
      lock.createStatement()
          .execute("SELECT FROM tallygate.count_rows WHERE target = 'blocker' FOR UPDATE");
      FIRST.react("blocker", "like", "second");
      assertThat(FIRST.react("waiting", "like", "fan").changed()).isTrue();
      assertThat(FIRST.call("DELETE", FIRST.target("waiting")).status()).isEqualTo(204);
    }
    FIRST.awaitDrained();

    Waiting.until(
        "its rows are gone",
        TIMEOUT,
        () -> SQL.number("SELECT count(*) FROM tallygate.counts WHERE id = 'waiting'") == 0);
    assertThat(SQL.column("SELECT user_id FROM tallygate.reactions WHERE id = 'waiting'"))
        .isEmpty();
    assertThat(FIRST.status().body().getLong("deadLetters")).isZero();
  }

  @Test
  void anImportDoesNotReviveADeletedTarget(@TempDir Path folder) throws IOException {
    runJob(FIRST, "DELETE", "/admin/targets/post/buried", null);
    Path likes =
        Files.writeString(folder.resolve("likes.csv"), "id,user_id,counter\nburied,ada,like\n");
    Path counts =
        Files.writeString(
            folder.resolve("counts.csv"), "id,counter,value\nburied,like,5\nburied,stock,5\n");
    Path comments =
        Files.writeString(
            folder.resolve("comments.csv"),
            "id,comment_id,user_id,text,at\nburied,a,ada,hi,2020-01-01\n");

    var result =
        ModerationFixture.gateway(SQL.url(), null)
            .run(
                "import",
                "--type",
                "post",
                "--reactions",
                "" + likes,
                "--counts",
                "" + counts,
                "--comments",
                "" + comments);

    assertThat(result.out() + result.err()).contains("deleted targets, left out: 3");
    assertThat(tablesWith(SQL, "buried"))
        .isSubsetOf("target_rows", "repair_markers", "stale_entries");
  }

  @Test
  void aMergeMovesEverythingAndAUsersLaterReactionStands() {
    for (Client client : ModerationFixture.withAndWithoutRedis()) {
      mark(client, "kept", "owner", "author");
      client.react("kept", "like", "changed-mind");
      client.react("twin", "dislike", "changed-mind");
      client.react("twin", "dislike", "came-round");
      client.react("kept", "like", "came-round");
      client.react("twin", "like", "author");
      BulkLikes.byFans(client, "twin", 0, 1200);
      BulkLikes.byFans(client, "kept", 1100, 1300);
      client.add("twin", "share", 5);
      client.add("kept", "share", 2);
      String thread = say(client, "twin", "ada", null);
      say(client, "twin", "bo", thread);
      client.call("DELETE", client.target("twin") + "/comments/" + thread);
      say(client, "kept", "cy", null);

      runJob(client, "POST", "/admin/targets/post/twin/merge", "kept");

      awaitCount(client, "kept", "like", 1301);
      awaitCount(client, "kept", "share", 7);
      assertThat(Stream.of("dislike", "comment").map(client.read("kept")::count))
          .containsExactly(1L, 2L);
      assertThat(client.read("kept", "changed-mind").mine()).containsExactly("dislike");
      assertThat(
              client
                  .call("GET", client.target("kept") + "/comments/" + thread + "/replies")
                  .items())
          .extracting(reply -> reply.getString("user"))
          .containsExactly("bo");
      assertThat(client.read("twin").code()).isEqualTo("target_deleted");
      assertThat(
              client.admin("POST", "/admin/targets/post/kept/merge", "{\"into\": \"twin\"}").code())
          .isEqualTo("target_deleted");
      assertThat(ReconcileJobs.run(client).getLong("repaired")).isZero();
    }
    assertThat(
            SQL.rows(
                "SELECT target, sum(gain) FROM tallygate.hourly_gains WHERE target IN ('twin', 'kept') GROUP BY 1"))
        .containsExactly(List.of("kept", "1308"));
  }

  @Test
  void aMergeUnderTrafficLosesNoAcknowledgedLike() {
    var acknowledged = new AtomicInteger();
    var fans =
        CompletableFuture.runAsync(
            () -> {
              while (SECOND.react("busy", "like", "busy-fan" + acknowledged.get()).status()
                  == 200) {
                acknowledged.incrementAndGet();
              }
            });
    Waiting.until("likes are arriving", TIMEOUT, () -> acknowledged.get() > 50);

    runJob(FIRST, "POST", "/admin/targets/post/busy/merge", "calm");
    fans.join();

    awaitCount(SECOND, "calm", "like", acknowledged.get());
  }

  @Test
  void aJobIsFinishedByAnotherGatewayIfItsOwnIsKilled() throws SQLException {
    var sql = new Sql(TestServers.newDatabase());
    try (var gateway = ModerationFixture.gateway(sql.url(), null).start()) {
      Client client = gateway.client();
      BulkLikes.byFans(client, "large", 0, 3000);
      client.add("large", "share", 5);
      client.add("heir", "share", 1);
      String job;
      try (var lock = sql.connect()) {
        lock.setAutoCommit(false);
        lock.createStatement()
            .execute("SELECT FROM tallygate.count_rows WHERE target = 'heir' FOR UPDATE");
        job =
            client
                .admin("POST", "/admin/targets/post/large/merge", "{\"into\": \"heir\"}")
                .headers()
                .get("Location");
        Waiting.until(
            "the likes have moved", TIMEOUT, () -> sql.count("post", "heir", "like") == 3000);
        gateway.kill();
      }
      sql.run("UPDATE tallygate.jobs SET taken_until = now()"); // as if its lease had run out
      gateway.restart();

      ReconcileJobs.awaitDone(client, job);
      assertThat(Stream.of("like", "share").map(client.read("heir")::count))
          .containsExactly(3000L, 6L);
      assertThat(sql.column("SELECT id FROM tallygate.reactions WHERE id = 'large'")).isEmpty();
    }
  }

  @Test
  void aRenameCanBeUndoneAndItsLikesStillErased() {
    FIRST.react("name-a", "like", "loyal");
    runJob(FIRST, "POST", "/admin/targets/post/name-a/merge", "name-b");
    mark(FIRST, "name-a", "state", "open");
    runJob(FIRST, "POST", "/admin/targets/post/name-b/merge", "name-a");
    awaitCount(FIRST, "name-a", "like", 1);

    runJob(FIRST, "DELETE", "/admin/users/loyal", null);

    awaitCount(FIRST, "name-a", "like", 0);
  }

  @Test
  void mergesInAChainBringEverythingToItsEnd() {
    Stream.of("link1", "link2", "link3").forEach(id -> FIRST.react(id, "like", "fan-of-" + id));

    FIRST.admin("POST", "/admin/targets/post/link1/merge", "{\"into\": \"link2\"}");
    runJob(SECOND, "POST", "/admin/targets/post/link2/merge", "link3");

    awaitCount(FIRST, "link3", "like", 3);
  }

  @Test
  void aStepThatIsRepeatedLateDoesNotFinishALaterDeletion() {
    String first = runJob(FIRST, "DELETE", "/admin/targets/post/again", null).getString("id");
    String argument =
        SQL.column(
                "SELECT cleanup_id || E'\\n' || type || E'\\nagain' FROM tallygate.target_rows WHERE target = 'again'")
            .get(0);
    mark(FIRST, "again", "state", "open");
    FIRST.durable().react("again", "like", "fan");
    SQL.run(
        "UPDATE tallygate.jobs SET state = 'running', argument = ?, position = 'COMMENTS 0', taken_until = now() + interval '1 second' WHERE id = ?::uuid",
        argument,
        first);

    runJob(FIRST, "DELETE", "/admin/targets/post/again", null);

    assertThat(SQL.column("SELECT user_id FROM tallygate.reactions WHERE id = 'again'")).isEmpty();
  }

  /** The like passes the check of its target's state, and then waits for its count's lock. */
  @Test
  void aDeletionWaitsForAWriterThatBeganBeforeIt() throws SQLException {
    var sql = new Sql(TestServers.newDatabase());
    try (var gateway = ModerationFixture.gateway(sql.url(), null).start()) {
      Client client = gateway.client();
      client.react("held", "like", "first");
      String job;
      try (var lock = sql.connect()) {
        lock.setAutoCommit(false);
        lock.createStatement()
            .execute("SELECT FROM tallygate.count_rows WHERE target = 'held' FOR UPDATE");
        var unused = CompletableFuture.runAsync(() -> client.react("held", "like", "second"));
        Waiting.until(
            "the like waits",
            TIMEOUT,
            () ->
                sql.number(
                        "SELECT count(*) FROM %s WHERE wait_event_type = 'Lock' AND datname = current_database()"
                            .formatted(
                                sql.isDistributed() ? "citus_stat_activity" : "pg_stat_activity"))
                    > 0);
        job = client.admin("DELETE", "/admin/targets/post/held").headers().get("Location");
        Waiting.until(
            "the job has begun",
            TIMEOUT,
            () -> sql.number("SELECT max(turn) FROM tallygate.jobs WHERE kind = 'delete'") > 0);
      }

      ReconcileJobs.awaitDone(client, job);
      assertThat(sql.column("SELECT user_id FROM tallygate.reactions")).isEmpty();
    }
  }
}
