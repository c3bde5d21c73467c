package io.tallygate.platform.postgres;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.CitusCluster;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.GatewayStatus;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * {@code migrate --distribute}, and the statements on the tables that it leaves. Skipped without
 * Citus.
 */
@Tag("slow")
@RunsInBackground
class DistributionTest {
  private static final Path SQL = Path.of("src", "main", "resources", "sql");
  private static final Pattern DISTRIBUTED_TABLE =
      Pattern.compile(
          "\\b(reaction_rows|count_rows|addition_keys|imported_counts|shard_counts|target_rows|comments|reservations|purchases|\\w+ly_gains|recent_gains|top_rows)\\b");

  /** It follows an uncertain ranking, and on Citus every ranking is certain. */
  private static final String NEVER_ON_CITUS = "features/rankings/scan_gains";

  private static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction }
          view:    { kind: tally }
          comment: { kind: comments }
      redis: { partitions: 2 }
      """;

  /**
   * It follows the contributors' guide: a column, an index, and a table that is keyed by target.
   */
  private static final String LATER_MIGRATION =
      """
      ALTER TABLE reaction_rows ADD weight integer NOT NULL DEFAULT 1;
      CREATE INDEX counts_by_value ON count_rows (value);
      CREATE TABLE notes (target text COLLATE "C" PRIMARY KEY, note text NOT NULL);
      DO $$ BEGIN
        IF to_regclass('deferred_changes') IS NOT NULL THEN
          PERFORM create_distributed_table('notes', 'target', colocate_with => 'count_rows');
        END IF;
      END $$;
      """;

  @Test
  void withoutTheExtensionItSaysSo() {
    assertRefused(TestServers.newPlainDatabase(), "lacks the extension citus");
  }

  @Test
  void withoutWorkersItSaysSo() {
    var alone = new CitusCluster(TestServers.citus().coordinator(), List.of());

    assertRefused(alone.newDatabase(), "Citus has no workers");
  }

  @Test
  void allThatIsStoredMovesWhileAGatewayServes() {
    var sql = new Sql(TestServers.citus().newDatabase());
    var redis = new RedisCommands(TestServers.newRedis());
    try (var gateway = GatewayProcess.of(sql.url(), redis.url()).config(CONFIG).start()) {
      Client client = gateway.client();
      client.admin("PUT", "/admin/targets/post/split/shards", JsonObject.of("shards", 2));
      BulkLikes.byFans(client, "split", 0, 100);
      // Bytes put these in another order than English does.
      List<String> ids = List.of("B", "a", "Z", "_", "b", "A");
      Client atOneTime = client.withQuery("at", System.currentTimeMillis() - 1000);
      ids.forEach(id -> atOneTime.react(id, "like", "ada"));
      client.add("a", "view", 5, "key");
      client
          .withQuery("user", "ada")
          .call("POST", "/v1/targets/post/a/comments", JsonObject.of("text", "Hello"));
      client.awaitDrained();
      var before = sql.rows("SELECT * FROM tallygate.counts");

      assertThat(gateway.run("migrate", "--distribute").out()).contains("now distributed");
      assertThat(gateway.run("migrate", "--distribute").out()).contains("distributed already");

      assertThat(sql.rows("SELECT * FROM tallygate.counts"))
          .containsExactlyInAnyOrderElementsOf(before);
      assertThat(
              sql.number(
                  "SELECT count(DISTINCT (nodename, nodeport)) FROM citus_shards WHERE citus_table_type = 'distributed'"))
          .isEqualTo(2);
      redis.text("FLUSHALL");
      GatewayStatus.awaitCacheInUse(client, "split");
      assertThat(client.durable().react("split", "like", "ada").count("like")).isEqualTo(101);
      assertThat(client.add("a", "view", 5, "key").changed()).isFalse();
      assertThat(client.call("GET", "/v1/targets/post/a/comments").items()).hasSize(1);
      assertThat(client.call("GET", "/v1/users/ada/reactions/post/like").items())
          .extracting(item -> item.getString("id"))
          .containsExactly("split", "b", "a", "_", "Z", "B", "A");
      assertThat(ReconcileJobs.run(client).getLong("repaired")).isZero();
    }
  }

  @Test
  void aRestoredDumpIsDistributedAgain() {
    var sql = new Sql(CitusCluster.distribute(TestServers.citus().newDatabase(), "--shards=2"));
    String dump = Cleanup.temporaryFolder().resolve("dump").toString();
    try (var gateway = GatewayProcess.of(sql.url(), null).start()) {
      BulkLikes.byFans(gateway.client(), "dumped", 0, 10);
      gateway.terminate();
      run("pg_dump", "--format=custom", "--schema=tallygate", "--file=" + dump, sql.url());
      sql.run("DROP SCHEMA tallygate CASCADE");
      run("pg_restore", "--single-transaction", "--no-owner", "--dbname=" + sql.url(), dump);

      assertThat(gateway.run("migrate", "--distribute", "--shards=3").out())
          .contains("now distributed");

      assertThat(gateway.start().client().react("dumped", "like", "ada").count("like"))
          .isEqualTo(11);
    }
    assertThat(
            sql.number(
                "SELECT count(*) FROM citus_shards WHERE table_name = 'tallygate.count_rows'::regclass"))
        .isEqualTo(3);
  }

  @Test
  void aLaterMigrationWorksOnBothKindsOfDatabase() throws IOException {
    Path resources = Cleanup.temporaryFolder();
    Path folder = Files.createDirectories(resources.resolve("sql/migrations"));
    Files.writeString(folder.resolve("V9999__later.sql"), LATER_MIGRATION);
    var distributed =
        new Sql(CitusCluster.distribute(TestServers.citus().newDatabase(), "--shards=2"));

    for (Sql sql : List.of(distributed, new Sql(TestServers.newPlainDatabase()))) {
      try (var gateway =
          GatewayProcess.of(sql.url(), null).jvmFlags("-Xbootclasspath/a:" + resources).start()) {
        assertThat(gateway.client().react("later", "like", "ada").count("like")).isOne();
        sql.run("INSERT INTO tallygate.notes VALUES ('later', 'kept')");

        assertThat(
                sql.column(
                    "SELECT note || weight FROM tallygate.reaction_rows JOIN tallygate.notes USING (target)"))
            .containsExactly("kept1");
      }
    }
    assertThat(
            distributed.number(
                "SELECT count(*) FROM citus_shards WHERE table_name = 'tallygate.notes'::regclass"))
        .isEqualTo(2);
  }

  @Test
  void anExportDoesNotUseAStandbyOfTheCoordinator() {
    var settings =
        TestDatabase.settings(
            CitusCluster.distribute(TestServers.citus().newDatabase(), "--shards=2"));

    assertThatThrownBy(() -> ReplicaConnector.connect(settings, settings, Duration.ofSeconds(30)))
        .hasMessageContaining("Citus's workers");
  }

  /** Citus refuses what it cannot plan whatever the values are, so any will do. */
  @Test
  void citusPlansEveryStatementWithTheParametersOfItsPlainForm() throws Exception {
    var sql = new Sql(CitusCluster.distribute(TestServers.citus().newDatabase(), "--shards=4"));
    List<String> names = statementsOnDistributedTables();
    assertThat(names).hasSizeGreaterThan(90);

    try (var connection = sql.connect();
        var session = connection.createStatement()) {
      session.execute(SessionSettings.FOR_SESSION);
      assertThat(names).allSatisfy(name -> plan(session, SqlStatement.load(name), name));
    }
  }

  @Test
  void aReadWaitsForACommitThatHasNotReachedItsWorker() throws SQLException {
    CitusCluster cluster = TestServers.citus();
    var sql = new Sql(CitusCluster.distribute(cluster.newDatabase(), "--shards=2"));
    Sql worker = cluster.workers().get(0).database(sql.column("SELECT current_database()").get(0));
    String await =
        "SET search_path = tallygate; " + SqlStatement.text("platform/postgres/await_all_commits");

    worker.run("BEGIN; PREPARE TRANSACTION 'citus left in doubt'");
    assertThatThrownBy(() -> sql.run(await)).hasMessageContaining("yet to recover");
    worker.run("COMMIT PREPARED 'citus left in doubt'");

    assertThatCode(() -> sql.run(await)).doesNotThrowAnyException();
  }

  private static void run(String program, String... arguments) {
    String path = Programs.find(program).orElseThrow().toString();
    var result =
        ChildProcess.run(new ProcessBuilder(Lists.asList(path, arguments)), Duration.ofMinutes(1));
    assertThat(result.exitCode()).as(result.err()).isZero();
  }

  private static void assertRefused(String url, String cause) {
    var result = GatewayProcess.of(url, null).run("migrate", "--distribute");

    assertThat(result.exitCode()).isOne();
    assertThat(result.err()).hasLineCount(1).contains(cause);
  }

  /** The scripts of an import and an export take no parameters, and have tests of their own. */
  private static List<String> statementsOnDistributedTables() throws IOException {
    try (var files = Files.walk(SQL)) {
      return files
          .map(file -> SQL.relativize(file).toString())
          .filter(file -> file.endsWith(".sql") && !file.startsWith("migrations"))
          .map(file -> file.replaceFirst("(\\.citus)?\\.sql$", ""))
          .distinct()
          .filter(name -> !name.equals(NEVER_ON_CITUS))
          .filter(name -> SqlStatement.text(name).contains("$1"))
          .filter(
              name ->
                  DISTRIBUTED_TABLE.matcher(SqlStatement.text(name).replaceAll("--.*", "")).find())
          .toList();
    }
  }

  private static void plan(Statement session, SqlStatement statement, String name)
      throws SQLException {
    List<String> types = prepare(session, statement.sql());
    assertThat(prepare(session, statement.citusSql())).as(name).isEqualTo(types);
    String values =
        types.stream().map(type -> type.endsWith("[]") ? "'{0,1}'" : "'1'").collect(joining(", "));
    try {
      session.execute("BEGIN; EXECUTE planned (" + values + ")");
    } catch (SQLException e) {
      // These classes are about the values: bad data, and a broken constraint.
      assertThat(e.getSQLState()).as("%s: %s", name, e.getMessage()).matches("2[23]...");
    } finally {
      session.execute("ROLLBACK");
    }
  }

  private static List<String> prepare(Statement session, String sql) throws SQLException {
    session.execute("DEALLOCATE ALL; PREPARE planned AS " + sql);
    try (var row =
        session.executeQuery("SELECT parameter_types::text[] FROM pg_prepared_statements")) {
      row.next();
      return List.of((String[]) row.getArray(1).getArray());
    }
  }
}
