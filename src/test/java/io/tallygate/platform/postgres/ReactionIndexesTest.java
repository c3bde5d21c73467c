package io.tallygate.platform.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.tallygate.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** The migration that leaves reactions with two indexes, and the changelog's steps that do so. */
@Tag("slow")
class ReactionIndexesTest {
  private static final List<String> TWO =
      List.of("reaction_rows_by_target", "reaction_rows_pkey INCLUDE");
  private static final List<String> THREE =
      List.of("reaction_rows_by_target", "reaction_rows_by_user", "reaction_rows_pkey");
  private static final Pattern INDEX_READ =
      Pattern.compile("using (\\w+) on reaction_rows.*\\(actual");

  @Test
  void aSmallTableIsChangedAndKeepsItsRows() {
    try (var postgres = withEarlierSchema(1000)) {
      migrate(postgres, "12");

      assertThat(indexes(postgres)).isEqualTo(TWO);
      assertThat(postgres.sql().number("SELECT count(*) FROM tallygate.reaction_rows"))
          .isEqualTo(1000);
    }
  }

  @Test
  void aKeyThatAnotherTableRefersToIsLeftAlone() {
    try (var postgres = withEarlierSchema(1)) {
      postgres
          .sql()
          .run(
              "CREATE TABLE public.notes (a text, b text, c integer,"
                  + " FOREIGN KEY (a, b, c) REFERENCES tallygate.reaction_rows)");
      migrate(postgres, "12");

      assertThat(indexes(postgres)).isEqualTo(THREE);
    }
  }

  @Test
  void aLargeTableIsLeftToTheChangelogsSteps() throws IOException {
    try (var postgres = withEarlierSchema(300_000)) {
      migrate(postgres, "12");
      assertThat(indexes(postgres)).isEqualTo(THREE);

      String changelog = Files.readString(Path.of("CHANGELOG.md"));
      int start = changelog.indexOf("CREATE UNIQUE INDEX CONCURRENTLY");
      Splitter.on(';')
          .trimResults()
          .omitEmptyStrings()
          .split(changelog.substring(start, changelog.indexOf("```", start)))
          .forEach(postgres.sql()::run);
      assertThat(indexes(postgres)).isEqualTo(TWO);
    }
  }

  @Test
  void aTableThatIsBeingReadIsNotWaitedFor() throws SQLException {
    try (var postgres = withEarlierSchema(1);
        var reader = postgres.sql().connect();
        var statement = reader.createStatement()) {
      reader.setAutoCommit(false);
      statement.execute("TABLE tallygate.reaction_rows");
      migrate(postgres, "12");

      assertThat(indexes(postgres)).isEqualTo(THREE);
    }
  }

  /** A plan that is made while the table is empty may stay in use as it grows. */
  @Test
  void aUsersReactionsAreNeverSoughtInTheIndexByTarget() throws SQLException {
    String page = "'ada', 7, 9, 'z', 20";
    String toErase = "'ada', 9, 20";
    try (var postgres = withEarlierSchema(0)) {
      // A foreign key keeps the migration from changing the indexes.
      postgres
          .sql()
          .run(
              "CREATE TABLE pin (a text, b text, c integer, FOREIGN KEY (a, b, c) REFERENCES tallygate.reaction_rows)");
      migrate(postgres, "latest");
      assertThat(indexesRead(postgres, "api/reacted_to", page))
          .containsExactly("reaction_rows_by_user");
    }
    try (var postgres = withEarlierSchema(0)) {
      migrate(postgres, "latest");
      assertThat(indexesRead(postgres, "api/reacted_to", page))
          .containsExactly("reaction_rows_pkey");
      assertThat(indexesRead(postgres, "ops/erasure/find_reactions", toErase))
          .containsExactly("reaction_rows_pkey");
    }
  }

  private static List<String> indexesRead(TestPostgres postgres, String file, String arguments)
      throws SQLException {
    var names = new ArrayList<String>();
    try (var connection = postgres.sql().connect();
        var statement = connection.createStatement()) {
      statement.execute(SqlStatement.text("platform/postgres/session").replace(":local", "false"));
      statement.execute("PREPARE planned AS " + SqlStatement.text(file));
      try (var plan =
          statement.executeQuery("EXPLAIN ANALYZE EXECUTE planned(" + arguments + ")")) {
        while (plan.next()) {
          INDEX_READ.matcher(plan.getString(1)).results().forEach(hit -> names.add(hit.group(1)));
        }
      }
    }
    return names;
  }

  /** The ids are long, so that few rows make a large table. */
  private static TestPostgres withEarlierSchema(int rows) {
    var postgres = TestPostgres.start();
    migrate(postgres, "11");
    postgres
        .sql()
        .run(
            """
            INSERT INTO tallygate.reaction_rows (version, at, group_id, choice, user_id, target)
            SELECT n, n, 7, 7, lpad(n::text, 200, '0'), 'post' FROM generate_series(1, ?) n
            """,
            rows);
    return postgres;
  }

  private static void migrate(TestPostgres postgres, String version) {
    var source =
        new PGSimpleDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            return postgres.sql().connect();
          }
        };
    Flyway.configure()
        .dataSource(source)
        .schemas("tallygate")
        .locations("classpath:sql/migrations")
        .target(version)
        .load()
        .migrate();
  }

  private static List<String> indexes(TestPostgres postgres) {
    return postgres
        .sql()
        .column(
            """
            SELECT concat(indexname, substring(indexdef FROM ' INCLUDE')) FROM pg_indexes
            WHERE tablename = 'reaction_rows' AND indexname <> 'reaction_rows_tombstones'
            ORDER BY indexname
            """);
  }
}
