package io.tallygate.ops.transfer;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static io.tallygate.testing.AllKindsFixture.SQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.tallygate.model.Counter;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    TRANSFERS.load(likes("apart", 12), null);
    assertThat(SQL.count("post", "apart", "like")).isEqualTo(25);

    assertThat(TRANSFERS.load(likes("apart", 12), "post,apart,like,5\n")).contains("Totals below");
    assertThat(SQL.count("post", "apart", "like")).isEqualTo(12);
  }

  /** T is the total, and A and B are two files of likes. A word is one run. */
  @ParameterizedTest
  @ValueSource(strings = {"TAB", "T AB", "AB T", "T A B", "A B T", "A T B", "A TB", "T A A B B T"})
  void aTotalAndItsReactionsGiveOneCountInAnyOrder(String runs) {
    String id = runs.replace(' ', '-');
    FIRST.durable().unreact(id, "like", "u0");
    FIRST.durable().react(id, "like", "u1");
    FIRST.durable().react(id, "like", "newcomer");

    for (String run : Splitter.on(' ').split(runs)) {
      String first = run.contains("A") ? likes(id, 3) : "";
      String second = run.contains("B") ? "post," + id + ",like,ada,\n" : "";
      TRANSFERS.load(first + second, run.contains("T") ? "post," + id + ",like,10\n" : null);
    }

    awaitCount(id, "like", 10);
    assertThat(SQL.number("SELECT start FROM tallygate.imported_counts WHERE target = ?", id))
        .isEqualTo(6);
  }

  @Test
  void aTotalHoldsWhenALaterImportSwitchesAListedUser() {
    TRANSFERS.load("post,switch,like,ada,2020-01-01\n", "post,switch,like,10\n");

    TRANSFERS.load("post,switch,dislike,ada,2020-01-02\n", null);

    assertThat(SQL.count("post", "switch", "like")).isEqualTo(10);
    assertThat(SQL.count("post", "switch", "dislike")).isOne();
  }

  @Test
  void importsThatRunAtOnceAddUp() {
    var runs =
        Stream.of("ada", "bo", "cy")
            .map(user -> "post,at-once,like," + user + ",\n")
            .map(row -> CompletableFuture.runAsync(() -> TRANSFERS.load(row, null)))
            .toList();
    runs.forEach(CompletableFuture::join);

    TRANSFERS.load(null, "post,at-once,like,5\n");

    assertThat(SQL.count("post", "at-once", "like")).isEqualTo(5);
  }

  @Test
  void aSecondImportMendsTimesAndLeavesLiveChangesAlone() {
    TRANSFERS.load(likes("mended", 4), null);
    FIRST.durable().react("mended", "like", "u2");
    FIRST.durable().unreact("mended", "like", "u3");
    FIRST.durable().react("mended", "like", "live");
    FIRST.durable().react("mended", "dislike", "switched");
    List<String> liveTimes = listedTimes("mended", "live");
    String soon = Instant.now().plusSeconds(30).toString();

    TRANSFERS.load(
        """
        post,mended,like,u0,2022-01-03
        post,mended,like,u1,2022-01-01
        post,mended,like,u2,2022-01-02
        post,mended,like,u3,SOON
        post,mended,like,live,SOON
        post,mended,like,switched,SOON
        """
            .replace("SOON", soon),
        null);
    TRANSFERS.load("post,mended,like,u0,2021-01-01\n", null);

    assertThat(FIRST.call("GET", "/v1/targets/post/mended/reactions/like").items())
        .extracting(item -> item.getString("user"))
        .containsExactly("live", "u0", "u2", "u1");
    assertThat(listedTimes("mended", "live")).isEqualTo(liveTimes);
    assertThat(SQL.count("post", "mended", "dislike")).isOne();
  }

  @Test
  void timesThatTheFirstReleaseMisreadAreMended() {
    TRANSFERS.load("post,misread,like,ada,1970-01-19T12:26:40Z\n", null);
    SQL.run("UPDATE tallygate.reaction_rows SET imported = false WHERE target = 'misread'");

    TRANSFERS.load("post,misread,like,ada,1600000000\n", null);

    assertThat(listedTimes("misread", "ada")).containsExactly("1600000000000000");
  }

  @Test
  void badRowsAreSkippedIntoAFileThatCanBeMendedAndImported() throws IOException {
    Path bad = ImportExportFixture.file("");
    String likes = "post,skip,like,ada,\npost,skip,like,NULL,\npost,skip,=love,@bo,\n";
    String totals = "post,skip,view,-1\npost,skip,view,2\npost,skip,collect,3\n";

    String report =
        TRANSFERS.run(
            "--reactions=" + ImportExportFixture.file(ImportExportFixture.REACTIONS + likes),
            "--counts=" + ImportExportFixture.file(ImportExportFixture.COUNTS + totals),
            "--skip-bad=" + bad);

    assertThat(report).contains("1 stored", "Bad rows, skipped: 4");
    assertThat(SQL.count("post", "skip", "view")).isZero();
    assertThat(SQL.count("post", "skip", "collect")).isEqualTo(3);
    List<String> lines = Files.readAllLines(bad);
    assertThat(lines.get(1)).startsWith("post,skip,view,,,2,").endsWith("another value.");
    assertThat(lines.get(3)).startsWith("post,skip,like,NULL,").endsWith(",3,The user_id is NULL.");
    assertThat(lines.get(4)).startsWith("'post,'skip,'=love,'@bo,");
    assertThatThrownBy(() -> TRANSFERS.run("--reactions=" + bad, "--skip-bad=" + bad))
        .hasMessageContaining("would overwrite");

    Files.write(bad, List.of(lines.get(0), lines.get(4).replace("'=love", "like")));
    TRANSFERS.run("--reactions=" + bad);
    assertThat(listedTimes("skip", "@bo")).hasSize(1);
  }

  @Test
  void aDryRunShowsHowTheFileIsRead() {
    Path file =
        ImportExportFixture.file("post_id,user,created_at\ndry,ada,1600000000\ndry,bo,20210304");

    String report =
        TRANSFERS.dryRun(
            "--reactions=" + file, "--type=post", "--counter=like", "--column=id=post_id");

    assertThat(report)
        .contains(
            "type is 'post'",
            "at from the column 'created_at'",
            "Line 2: type 'post', id 'dry', counter 'like', user_id 'ada', at '2020-09-13T12:26:40Z'",
            "from 2020-09-13T12:26:40Z to 2021-03-04T00:00:00Z");
    assertThat(SQL.count("post", "dry", "like")).isZero();
  }

  @Test
  void aRateMakesEachTransactionAFractionOfASecondsRows() {
    Path file = ImportExportFixture.file(ImportExportFixture.REACTIONS + likes("steady", 100));

    TRANSFERS.run("--reactions=" + file, "--rate=200");

    assertThat(
            SQL.column(
                "SELECT count(*) FROM tallygate.reaction_rows WHERE target = 'steady' GROUP BY xmin::text"))
        .hasSize(10)
        .containsOnly("10");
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

    assertThat(TRANSFERS.load(null, totals)).contains("left alone: 1", "comments decide them: 1");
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

  private static List<String> listedTimes(String id, String user) {
    return SQL.column(
        "SELECT at FROM tallygate.reaction_rows WHERE target = ? AND user_id = ?", id, user);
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
