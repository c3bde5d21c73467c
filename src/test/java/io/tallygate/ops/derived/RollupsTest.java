package io.tallygate.ops.derived;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ModerationFixture.FIRST;
import static io.tallygate.testing.ModerationFixture.SQL;
import static io.tallygate.testing.ModerationFixture.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.ModerationFixture;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RollupsTest {
  private static final String WITHOUT_ROLLUPS =
      ModerationFixture.CONFIG.replaceAll(".*kind: rollup.*\n", "");

  @Test
  void aRollupFollowsEveryKindOfChange() {
    for (Client posts : ModerationFixture.withAndWithoutRedis()) {
      Client users = posts.withType("user");
      mark(posts, "r1", "owner", "creator");
      Stream.of("r1", "r2", "r3")
          .forEach(
              id ->
                  Stream.of("a", "b", "c").forEach(fan -> posts.react(id, "like", "roll-" + fan)));
      users.react("creator", "follow", "roll-a");
      say(posts, "r1", "roll-a", null);
      awaitCount(users, "creator", "received", 5);
      awaitCount(users, "roll-a", "voted", 3);

      mark(posts, "r2", "owner", "creator");
      awaitCount(users, "creator", "received", 8);
      posts.react("r1", "dislike", "roll-b");
      awaitCount(users, "creator", "received", 7);
      mark(posts, "r1", "owner", "buyer");
      awaitCount(users, "creator", "received", 4);
      awaitCount(users, "buyer", "received", 3);
      runJob(posts, "POST", "/admin/targets/post/r3/merge", "r1");
      awaitCount(users, "buyer", "received", 3);
      awaitCount(users, "roll-a", "voted", 2);
      posts.call("DELETE", posts.target("r2"));
      awaitCount(users, "creator", "received", 1);
      awaitCount(users, "roll-a", "voted", 1);
      runJob(posts, "DELETE", "/admin/users/roll-a", null);
      awaitCount(users, "creator", "received", 0);
      awaitCount(users, "buyer", "received", 1);

      assertThat(users.add("creator", "received", 1).code()).isEqualTo("wrong_kind");
      assertThat(ReconcileJobs.run(posts).getLong("repaired")).isZero();
    }
  }

  @Test
  void aReconcileRepairsARollup() {
    Client users = FIRST.withType("user");
    users.react("idol", "follow", "tampered");
    awaitCount(users, "tampered", "following", 1);
    Waiting.until(
        "the queue is empty",
        Duration.ofSeconds(10),
        () -> SQL.column("SELECT id FROM tallygate.stale_entries").isEmpty());
    SQL.run("UPDATE tallygate.count_rows SET value = 9 WHERE target = 'tampered' AND value = 1");

    assertThat(ReconcileJobs.run(FIRST).getLong("repaired")).isOne();
    assertThat(SQL.count("user", "tampered", "following")).isOne();
  }

  @Test
  void aNewRollupIsFilledInAndThenKeptByThoseWhoDoNotKnowOfIt(@TempDir Path folder)
      throws IOException {
    String database = TestServers.newDatabase();
    try (var older = ModerationFixture.gateway(database, null).config(WITHOUT_ROLLUPS).start();
        var newer = ModerationFixture.gateway(database, null)) {
      mark(older.client(), "old", "owner", "zed");
      BulkLikes.byFans(older.client(), "old", 0, 1200);
      older.client().react("old", "like", "zz-last");

      Client users = newer.start().client().withType("user");
      awaitCount(users, "zed", "received", 1201);
      awaitCount(users, "zz-last", "voted", 1);

      older.client().unreact("old", "like", "zz-last");
      awaitCount(users, "zz-last", "voted", 0);
      Path likes =
          Files.writeString(
              folder.resolve("likes.csv"), "type,id,counter,user_id\npost,old,like,moved-in\n");
      Path totals =
          Files.writeString(
              folder.resolve("totals.csv"), "type,id,counter,value\npost,old,income,7\n");
      older.run("import", "--reactions", likes.toString(), "--counts", totals.toString());
      awaitCount(users, "moved-in", "voted", 1);
      awaitCount(users, "zed", "received", 1201);
      awaitCount(users, "zed", "earned", 7);
    }
  }
}
