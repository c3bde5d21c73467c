package io.tallygate.platform.postgres;

import static io.tallygate.platform.postgres.TestDatabase.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.ops.transfer.TransferException;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestPooler;
import io.tallygate.testing.TestServers;
import io.vertx.core.Future;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Works through PgBouncer. After every test, its sessions must be as they were before. */
@Tag("slow")
@RunsInBackground
class PoolerTest {
  /** A session shows the settings of PL/pgSQL, at their defaults, once it has run a DO block. */
  private static final String SESSION =
      """
      SELECT concat_ws(' ', current_setting('role'),
        (SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings
         WHERE NOT (name LIKE 'plpgsql.%' AND source = 'default')),
        (SELECT string_agg(statement, ' ') FROM pg_prepared_statements),
        (SELECT string_agg(name, ' ') FROM pg_cursors WHERE name <> ''),
        (SELECT string_agg(relname, ' ') FROM pg_class WHERE relnamespace = pg_my_temp_schema()),
        (SELECT string_agg(mode, ' ') FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))
      """;

  private static final String SETTINGS =
      """
      SELECT concat_ws(' ', current_setting('search_path'), current_setting('statement_timeout'),
        current_setting('enable_seqscan'), current_setting('transaction_isolation'))
      """;

  private final Sql direct = new Sql(TestServers.newDatabase());
  @AutoClose private final TestPooler pooler = TestPooler.inFrontOf(direct.url());
  private final Sql pooled = new Sql(pooler.url());
  private String untouched = "";

  @BeforeEach
  void openEverySession() throws SQLException {
    alterDatabase("SET default_transaction_isolation = 'repeatable read'");
    untouched = sessions().get(0);
  }

  @AfterEach
  void nothingIsLeftOnAnySession() throws SQLException {
    assertThat(sessions()).containsOnly(untouched);
  }

  @Test
  void everyWayOfRunningHasOurSettings() {
    try (var database = new TestDatabase(pooler.url()).start()) {
      assertThat(
              List.of(
                  database.ask(SETTINGS),
                  database.await(open -> open.pipeline(client -> text(client, SETTINGS))),
                  database.await(open -> open.transaction(client -> text(client, SETTINGS)))))
          .containsOnly("tallygate 10s off read committed");
    }
  }

  @Test
  void pipelinedStatementsCommitOrFailEachByItself() {
    direct.run("CREATE TABLE public.numbers (n integer CHECK (n % 10 <> 0))");
    try (var database = new TestDatabase(pooler.url()).start()) {
      List<List<String>> answers =
          Concurrently.run(
              6,
              thread ->
                  database.await(
                      open ->
                          open.pipeline(
                              client ->
                                  Future.all(
                                          IntStream.range(0, 30)
                                              .mapToObj(
                                                  n ->
                                                      text(
                                                              client,
                                                              "INSERT INTO public.numbers VALUES ("
                                                                  + n
                                                                  + ") RETURNING n")
                                                          .otherwise("refused"))
                                              .toList())
                                      .map(all -> all.<String>list()))));

      assertThat(answers)
          .containsOnly(
              IntStream.range(0, 30).mapToObj(n -> n % 10 == 0 ? "refused" : "" + n).toList());
      assertThat(direct.number("SELECT count(*) FROM public.numbers")).isEqualTo(6 * 27);
    }
  }

  @Test
  void aStatementWhoseCommitFailsIsNotReportedAsDone() {
    direct.run("CREATE TABLE public.numbers (n integer UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    try (var database = new TestDatabase(pooler.url()).start()) {
      assertThatThrownBy(
              () -> database.ask("INSERT INTO public.numbers VALUES (1), (1) RETURNING n"))
          .hasMessageContaining("23505");
    }
  }

  @Test
  void gatewaysThatStartTogetherMigrateOnce() {
    Concurrently.run(
        3,
        n -> {
          try (var database = new TestDatabase(pooler.url()).start()) {
            return database.ask("SELECT count(*) FROM counters");
          }
        });

    assertThat(direct.column("SELECT version FROM tallygate.flyway_schema_history WHERE success"))
        .contains("1", "10")
        .doesNotHaveDuplicates();
  }

  @Test
  void aMigrationThatFailsNamesItsCauseAndLeavesNothing() {
    direct.run("CREATE SCHEMA tallygate");
    direct.run(
        "CREATE FUNCTION public.refuse() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE insufficient_privilege; END'");
    direct.run(
        "CREATE EVENT TRIGGER refuse ON ddl_command_start WHEN TAG IN ('CREATE FUNCTION') EXECUTE FUNCTION public.refuse()");

    try (var database = new TestDatabase(pooler.url())) {
      assertThatThrownBy(database::start)
          .hasCauseInstanceOf(MisconfiguredException.class)
          .hasMessageContaining("insufficient_privilege");
    }
    assertThat(direct.column("SELECT tablename FROM pg_tables WHERE schemaname = 'tallygate'"))
        .isEmpty();
  }

  @Test
  void importsAndExportsOfSeveralBatchesWork() {
    var transfers = new ImportExportFixture(pooled);
    String likes =
        IntStream.range(0, 10_500)
            .mapToObj(n -> "post,p,like,u" + n + ",\n")
            .collect(Collectors.joining());

    assertThatThrownBy(() -> transfers.load(likes + "post,p,nothing,ada,\n", null))
        .isInstanceOf(TransferException.class);
    transfers.load(likes, "post,p,view,7\n");

    assertThat(direct.count("post", "p", "like")).isEqualTo(10_500);
    assertThat(transfers.export(false).resolve("reactions.csv")).content().hasLineCount(10_501);
  }

  @Test
  void aGatewayServesAndReconciles() {
    try (var gateway =
        Cleanup.atExit(GatewayProcess.of(pooler.url(), TestServers.newRedis())).start()) {
      var client = gateway.client().durable();

      assertThat(Concurrently.run(24, n -> client.react("p" + n % 2, "like", "u" + n).status()))
          .containsOnly(200);
      direct.run("UPDATE tallygate.count_rows SET value = 99 WHERE target = 'p0'");
      assertThat(gateway.run("reconcile").exitCode()).isZero();

      assertThat(direct.count("post", "p0", "like")).isEqualTo(12);
      assertThat(gateway.log())
          .doesNotContain("\tat ", TestDatabase.settings(pooler.url()).password().reveal());
    }
  }

  @Test
  void sessionsThatBeganReadOnlyLeaveThePooler() {
    try (var database = new TestDatabase(pooler.url()).start()) {
      alterDatabase("SET default_transaction_read_only = on");
      endSessions();
      database.awaitDown("is read-only");

      alterDatabase("RESET default_transaction_read_only");

      database.awaitAnswer("SELECT current_setting('transaction_read_only')", "off");
    }
  }

  private void alterDatabase(String how) {
    neighbour().run("ALTER DATABASE " + name() + " " + how);
  }

  private void endSessions() {
    neighbour()
        .run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = ?", name());
  }

  private String name() {
    return TestDatabase.settings(direct.url()).database();
  }

  private Sql neighbour() {
    return new Sql(direct.url().replace("/" + name(), "/postgres"));
  }

  /** Holds all the pooler's sessions at once, and describes each. */
  private List<String> sessions() throws SQLException {
    var connections = new ArrayList<Connection>();
    var described = new ArrayList<String>();
    for (int n = 0; n < TestPooler.SESSIONS; n++) {
      Connection connection = pooled.connect();
      connections.add(connection);
      connection.setAutoCommit(false);
      try (var statement = connection.createStatement();
          var row = statement.executeQuery(SESSION)) {
        row.next();
        described.add(row.getString(1));
      }
    }
    for (Connection connection : connections) {
      try (connection;
          var statement = connection.createStatement()) {
        statement.execute("COMMIT");
      }
    }
    return described;
  }
}
