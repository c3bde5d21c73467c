package io.tallygate.ops.transfer;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static io.tallygate.testing.AllKindsFixture.SQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.model.Counter;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Imports beside two gateways that share a cache. */
@Tag("slow")
class ImportTest {
  private static final Duration SHOWN_WITHIN = Duration.ofSeconds(5);

  private static final ImportExportFixture TRANSFERS = new ImportExportFixture(SQL);

  @Test
  void anImportYieldsToLiveChangesAndIsSafeToRepeat() {
    FIRST.react("moved", "like", "newcomer");
    FIRST.unreact("moved", "like", "u0");
    FIRST.react("moved", "dislike", "u1");
    FIRST.add("moved", "view", 3);
    FIRST.awaitDrained();
    String totals = "post,moved,like,140\npost,moved,view,7000\n";

    assertThat(TRANSFERS.load(likes("moved", 100), totals))
        .contains("98 stored, 0 already there, 2 undone");
    awaitCount("moved", "like", 139);
    awaitCount("moved", "view", 7003);
    assertThat(SECOND.unreact("moved", "like", "u2").count("like")).isEqualTo(138);
    SECOND.awaitDrained();

    assertThat(TRANSFERS.load(likes("moved", 100), totals))
        .contains("0 stored, 97 already there, 3 undone");
    assertThat(SQL.count("post", "moved", "like")).isEqualTo(138);
    assertThat(SQL.count("post", "moved", "view")).isEqualTo(7003);
    assertThat(SECOND.read("moved", "u1").mine()).containsExactly("dislike");
    assertThat(SECOND.read("moved", "u3").mine()).containsExactly("like");
  }

  @Test
  void totalsIncludeEachListedReactionOnceAlsoFromAnEarlierRun() {
    assertThat(TRANSFERS.load(likes("apart", 10) + likes("apart", 4), null)).contains("4 repeats");
    TRANSFERS.load(null, "post,apart,like,25\n");
    assertThat(SQL.count("post", "apart", "like")).isEqualTo(25);

    assertThat(TRANSFERS.load(likes("apart", 12), null)).contains("earlier starting value");
    assertThat(SQL.count("post", "apart", "like")).isEqualTo(27);

    assertThat(TRANSFERS.load(likes("apart", 12), "post,apart,like,5\n")).contains("Totals below");
    assertThat(SQL.count("post", "apart", "like")).isEqualTo(12);
  }

  @Test
  void aTotalThatIsImportedAgainWithoutItsReactionsStays() {
    TRANSFERS.load(likes("again", 3), "post,again,like,5\n");

    TRANSFERS.load(likes("another", 1), "post,again,like,5\n");

    assertThat(SQL.count("post", "again", "like")).isEqualTo(5);
  }

  @Test
  void totalsHoldIfAUserIsListedWithTwoReactionsOfAGroup() {
    TRANSFERS.load(
        "post,torn,like,ada,\npost,torn,dislike,ada,\n", "post,torn,like,1\npost,torn,dislike,1\n");

    assertThat(SQL.count("post", "torn", "like")).isOne();
    assertThat(SQL.count("post", "torn", "dislike")).isOne();
  }

  @Test
  void theReconcilerExpectsTheStartingValue() {
    TRANSFERS.load(likes("started", 3), "post,started,like,50\npost,only-started,like,7\n");
    StoreBackdoor.skewCounts(SQL, "started", 5);
    StoreBackdoor.deleteCounts(SQL, "only-started");

    ReconcileJobs.run(FIRST);

    assertThat(SQL.count("post", "started", "like")).isEqualTo(50);
    assertThat(SQL.count("post", "only-started", "like")).isEqualTo(7);
  }

  @Test
  void exactCountersAreSetOnlyIfNeverWrittenAndCommentsAreSkipped() {
    FIRST.add("sold-out", "stock", 1, "in");
    FIRST.add("sold-out", "stock", -1, "out");
    FIRST.read("unsold");
    String totals = "post,sold-out,stock,9\npost,unsold,stock,9\npost,unsold,comment,4\n";

    assertThat(TRANSFERS.load(null, totals)).contains("left alone: 1", "comments, skipped: 1");
    awaitCount("unsold", "stock", 9);
    FIRST.add("unsold", "stock", -2, "out");
    assertThat(TRANSFERS.load(null, totals)).contains("left alone: 2");

    assertThat(SQL.count("post", "sold-out", "stock")).isZero();
    assertThat(SQL.count("post", "unsold", "stock")).isEqualTo(7);
    assertThat(SQL.count("post", "unsold", "comment")).isZero();
  }

  @Test
  void anImportMakesNoEventsOrGains() {
    TRANSFERS.load("post,quiet,like,ada," + Instant.now(), "post,quiet,tip,5\nclip,quiet,view,5\n");

    assertThat(SQL.count("post", "quiet", "like")).isOne();
    for (String table : List.of("unpublished_events", "events", "hourly_gains")) {
      assertThat(SQL.rows("SELECT * FROM tallygate." + table + " WHERE target = 'quiet'"))
          .isEmpty();
    }
  }

  @Test
  void aRowThatPostgresRefusesIsNamed() {
    FIRST.durable().add("full", "view", 1);

    assertThatThrownBy(
            () -> TRANSFERS.load(null, "post,roomy,view,1\npost,full,view," + Counter.MAX_COUNT))
        .hasMessageContaining("line 3: PostgreSQL refused it");
    assertThatThrownBy(() -> TRANSFERS.load(null, "post,a,view,1\npost,a,view,1\npost,a,view,2"))
        .hasMessageContaining("line 4: Line 2 gives this count another value");
  }

  @Test
  void aBatchOutlastsALostConnection() throws SQLException {
    CompletableFuture<String> report;
    try (var lock = StoreBackdoor.blockWrites(SQL)) {
      report = CompletableFuture.supplyAsync(() -> TRANSFERS.load(likes("cut", 5), null));
      lock.awaitWaiter();
      assertThat(
              SQL.column(
                  "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'"))
          .isNotEmpty();
    }

    assertThat(report.join()).contains("5 stored");
    assertThat(SQL.count("post", "cut", "like")).isEqualTo(5);
  }

  @Test
  void theLastOfSeveralBatchesIsShown() {
    FIRST.read("many999");

    TRANSFERS.load(targets(9000), null);

    awaitCount("many999", "collect", 1);
  }

  @Test
  void anEpochWhoseInvalidationsNobodyAppliesIsAbandoned() {
    var sql = new Sql(TestServers.newDatabase());
    var transfers = new ImportExportFixture(sql);
    sql.run("INSERT INTO tallygate.partitions (id, epoch, live) VALUES (0, 1, true)");

    assertThat(transfers.load(targets(60_000), null)).contains("60000 stored");

    assertThat(sql.column("SELECT live FROM tallygate.partitions")).containsExactly("f");
    assertThat(sql.number("SELECT count(*) FROM tallygate.repair_markers")).isLessThan(60_000);
  }

  private static String targets(int targets) {
    return IntStream.range(0, targets)
        .mapToObj(n -> "post,many" + n + ",collect,ada,\n")
        .collect(joining());
  }

  private static String likes(String id, int users) {
    return IntStream.range(0, users)
        .mapToObj(n -> "post," + id + ",like,u" + n + ",\n")
        .collect(joining());
  }

  private static void awaitCount(String id, String counter, long value) {
    Waiting.until(
        id + " shows " + value, SHOWN_WITHIN, () -> SECOND.read(id).count(counter) == value);
  }
}
