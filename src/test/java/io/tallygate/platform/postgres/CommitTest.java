package io.tallygate.platform.postgres;

import static io.tallygate.platform.postgres.TestDatabase.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestPooler;
import io.tallygate.testing.TestPostgres;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is reported as committed is flushed, and commits that cannot end are an outage. */
@Tag("slow")
@RunsInBackground
class CommitTest {
  private static final String LEVEL = "SELECT current_setting('synchronous_commit')";
  private static final String INSERT = "INSERT INTO public.numbers VALUES (1) RETURNING n";
  private static final String HUNG =
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

  @AutoClose
  private final TestPostgres postgres =
      TestPostgres.start("wal_writer_delay=10s", "autovacuum=off");

  @AutoClose private final TestPooler pooler = TestPooler.inFrontOf(postgres.url());
  private final Sql sql = postgres.sql();

  @Test
  void writesOutliveACrashWhereCommitsAreAsynchronous() {
    sql.run("CREATE TABLE numbers (n integer)");
    postgres.set("synchronous_commit", "off");
    var transfers = new ImportExportFixture(sql);
    int rows = 0;

    // A flush also saves the commits before it, so each kind of write gets a crash of its own.
    for (String url : List.of(postgres.url(), pooler.url())) {
      try (var database = new TestDatabase(url).start()) {
        assertThat(database.<String>await(open -> open.transaction(client -> text(client, LEVEL))))
            .isEqualTo("on");
        database.ask(INSERT);
        postgres.restart();
      }
      assertThat(sql.number("SELECT count(*) FROM numbers")).isEqualTo(++rows);
    }
    transfers.load("post,p,like,ada,\n", "post,p,view,7\n");
    postgres.restart();

    assertThat(sql.count("post", "p", "view")).isEqualTo(7);
  }

  @Test
  void workThatOutlivesItsFailedTransactionCommitsNothing() {
    sql.run("CREATE TABLE strays (n integer)");
    try (var database = new TestDatabase(postgres.url()).start()) {
      Promise<Boolean> inserted = Promise.promise();
      Function<SqlClient, Future<Void>> failsWhileReading =
          client -> {
            client
                .query("SELECT pg_sleep(0.05)")
                .execute()
                .compose(read -> client.query("INSERT INTO public.strays VALUES (1)").execute())
                .onComplete(ended -> inserted.complete(ended.succeeded()));
            return Future.failedFuture("too late");
          };

      boolean wasInserted =
          database.<Boolean>await(
              open -> open.transaction(failsWhileReading).transform(ended -> inserted.future()));

      assertThat(wasInserted).isFalse();
      assertThat(sql.number("SELECT count(*) FROM strays")).isZero();
    }
  }

  @Test
  void aStrongerLevelIsKeptAndAReloadIsFollowed() {
    try (var direct = new TestDatabase(postgres.url()).start();
        var pooled = new TestDatabase(pooler.url()).start()) {
      postgres.set("synchronous_commit", "off");
      assertThat(List.of(direct.ask(LEVEL), pooled.ask(LEVEL))).containsOnly("on");

      postgres.set("synchronous_commit", "remote_apply");

      direct.awaitAnswer(LEVEL, "remote_apply");
      pooled.awaitAnswer(LEVEL, "remote_apply");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void commitsThatHangAreAnOutageAndDoNotPileUp(boolean pooled) {
    sql.run("CREATE TABLE numbers (n integer)");
    try (var database = new TestDatabase(pooled ? pooler.url() : postgres.url()).start()) {
      postgres.set("synchronous_standby_names", "away");
      // The checkpointer is the one that tells the sessions to wait.
      sql.run("CHECKPOINT");

      var write = database.begin(open -> open.run(client -> text(client, INSERT)));
      database.awaitDown("synchronous standby");
      assertThat(write.isDone() && !write.isCompletedExceptionally()).isFalse();
      assertThat(sql.number(HUNG)).isEqualTo(1);

      // With no commit left to show the fault, the gateway must find it out by one of its own.
      sql.run(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
      await()
          .during(Duration.ofSeconds(5))
          .atMost(Duration.ofSeconds(7))
          .failFast(database::isUp)
          .until(() -> !database.isUp());
      database.awaitDown("synchronous standby");
      assertThat(sql.number(HUNG)).isEqualTo(1);

      postgres.set("synchronous_standby_names", "");
      database.awaitAnswer(INSERT, "1");
    }
  }
}
