package io.tallygate.ops.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.model.Counter;
import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Exports awkward ids, and reads them back. No gateway runs. */
@Tag("slow")
class ExportTest {
  private static final List<String> IDS =
      List.of(
          "42",
          "007",
          " 42",
          "42 ",
          "=文章",
          "'=文章",
          "'",
          "+1",
          "-1",
          "@a",
          "a,\"b\"",
          "a;b",
          "a\\N",
          "\\N",
          "NULL",
          "Total",
          "2.0",
          "1.09876E+17",
          "#1",
          " =1",
          "1/2",
          "12345678901234567890",
          "😀",
          "\uFEFFa");

  private static final Sql SQL = new Sql(TestServers.newDatabase());
  private static final ImportExportFixture TRANSFERS = new ImportExportFixture(SQL);

  @BeforeAll
  static void fill() {
    var reactions = new StringBuilder();
    var counts = new StringBuilder();
    for (String id : IDS) {
      // The apostrophes make the import take each id as it is.
      String cell = "\"'" + id.replace("\"", "\"\"") + '"';
      reactions.append(
          "'post,%s,like,'ada,2020-02-29T01:02:03.456789Z\n'post,'plain,dislike,%s,\n"
              .formatted(cell, cell));
      counts.append(
          "'post,%s,like,40\n'post,%s,view,-%d\n'post,%s,stock,3\n"
              .formatted(cell, cell, Counter.MAX_COUNT, cell));
    }
    TRANSFERS.load(reactions.toString(), counts.toString());
  }

  @Test
  void theCommandsRestoreAnExportExactly() {
    var other = new Sql(TestServers.newPlainDatabase());
    Path folder = Cleanup.temporaryFolder().resolve("new");
    String reactions = folder.resolve("reactions.csv").toString();
    String counts = folder.resolve("counts.csv").toString();

    assertThat(run(SQL, "export", folder.toString()).out())
        .startsWith("Wrote 48 reactions and 73 counts");
    assertThat(run(other, "import", "--dry-run", "--reactions", reactions).out())
        .startsWith("Read 48 reactions");
    assertThat(other.rows("SELECT FROM pg_namespace WHERE nspname = 'tallygate'")).isEmpty();
    assertThat(run(other, "import", "--reactions", reactions, "--counts", counts).exitCode())
        .isZero();

    assertThat(other.column("SELECT id FROM tallygate.reactions WHERE counter = 'like'"))
        .containsExactlyInAnyOrderElementsOf(IDS);
    for (String query :
        List.of("SELECT * FROM tallygate.reactions", "SELECT * FROM tallygate.counts")) {
      assertThat(other.rows(query)).containsExactlyInAnyOrderElementsOf(SQL.rows(query));
    }
  }

  @Test
  void aRawExportIsRestoredExactly() {
    var other = new Sql(TestServers.newDatabase());

    new ImportExportFixture(other).restore(TRANSFERS.export(true));

    assertThat(contents(other)).isEqualTo(contents(SQL));
  }

  @Test
  void anExportChangesNothingInItsOwnDatabase() throws IOException {
    var own = new Sql(TestServers.newDatabase());
    var transfers = new ImportExportFixture(own);
    transfers.load("post,1,like,ada,\n", "post,1,like,5\npost,1,view,7\n");
    try (var gateway = GatewayProcess.of(own.url(), null).config(AllKindsFixture.CONFIG).start()) {
      gateway.client().add("1", "view", 3);
      gateway.client().react("1", "like", "bo");
      Path folder = transfers.export(false);
      gateway.client().unreact("1", "like", "ada");
      List<String> before = contents(own);

      assertThat(transfers.restore(folder)).contains("from this database, left alone: 2");
      assertThat(contents(own)).isEqualTo(before);

      // This is how a backup from before bo's like would be.
      own.run("DELETE FROM tallygate.reaction_rows WHERE user_id = 'bo'");
      own.run("UPDATE tallygate.count_rows SET value = 4 WHERE value = 5");
      transfers.restore(folder);
      assertThat(contents(own)).isEqualTo(before);

      Files.writeString(folder.resolve("counts.csv"), "post,2,view,1\n", StandardOpenOption.APPEND);
      assertThatThrownBy(() -> transfers.restore(folder)).hasMessageContaining("has been edited");
    }
  }

  @Test
  void aDatabaseOfTheFirstReleaseIsKnownByTheIdThatItWillGet() throws SQLException {
    var own = new Sql(TestServers.newDatabase());
    new ImportExportFixture(own);
    String id = own.column("SELECT id FROM tallygate.deployment").get(0);
    own.run("DROP TABLE tallygate.deployment");

    try (var connection = own.connect()) {
      assertThat(ExistingSchema.of(connection).deployment()).isEqualTo(id);
    }
  }

  @Test
  void theStandardInputCanBeImported() {
    var other = new Sql(TestServers.newDatabase());
    Path file = ImportExportFixture.file(ImportExportFixture.COUNTS + "post,piped,view,4\n");

    try (var gateway = GatewayProcess.of(other.url(), null)) {
      assertThat(gateway.runWithInput(file, "import", "--counts", "-").exitCode()).isZero();
    }

    assertThat(other.count("post", "piped", "view")).isEqualTo(4);
  }

  @Test
  void onlyIdsThatASpreadsheetWouldRunAreEscaped() throws IOException {
    var formulas = List.of("=文章", " =1", "+1", "-1", "@a");

    assertThat(likedIds(TRANSFERS.export(false)))
        .containsExactlyInAnyOrderElementsOf(
            IDS.stream().map(id -> formulas.contains(id) ? "'" + id : id).toList());
  }

  @Test
  void aRawExportHasIdsAsTheyAre() throws IOException {
    assertThat(likedIds(TRANSFERS.export(true))).containsExactlyInAnyOrderElementsOf(IDS);
  }

  @Test
  void aBadRowEndsTheCommandWithOneLineAndNothingStored() {
    Path file =
        ImportExportFixture.file(
            ImportExportFixture.REACTIONS + "post,good,like,ada,\n\npost,bad,nothing,ada,\n");

    ChildProcess.Result result = run(SQL, "import", "--reactions", file.toString());

    assertThat(result.exitCode()).isOne();
    assertThat(result.err())
        .hasLineCount(1)
        .startsWith(file + ", line 4: The counter is 'nothing'");
    assertThat(SQL.count("post", "good", "like")).isZero();
  }

  private static List<String> contents(Sql sql) {
    return sql.column(
        "SELECT each::text FROM tallygate.reactions AS each UNION ALL SELECT each::text FROM tallygate.counts AS each ORDER BY 1");
  }

  private static List<String> likedIds(Path folder) throws IOException {
    try (var rows =
        CSVFormat.RFC4180.parse(Files.newBufferedReader(folder.resolve("reactions.csv")))) {
      return rows.stream().filter(row -> row.get(2).equals("like")).map(row -> row.get(1)).toList();
    }
  }

  private static ChildProcess.Result run(Sql sql, String... arguments) {
    try (var gateway = GatewayProcess.of(sql.url(), null).config(AllKindsFixture.CONFIG)) {
      return gateway.run(arguments);
    }
  }
}
