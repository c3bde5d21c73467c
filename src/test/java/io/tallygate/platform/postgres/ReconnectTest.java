package io.tallygate.platform.postgres;

import static io.tallygate.platform.postgres.TestDatabase.LIMIT;
import static io.tallygate.platform.postgres.TestDatabase.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.testing.Concurrently;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The server or the settings change under a running gateway. Each test has a role and a database.
 */
@Tag("slow")
class ReconnectTest {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static final String COUNTERS = "SELECT count(*) FROM tallygate.counters";
  private static final String READ_ONLY =
      "SELECT current_setting('transaction_read_only') FROM pg_sleep(0.05)";

  @AutoClose private static final TestPostgres POSTGRES = TestPostgres.start();

  private final Sql admin = POSTGRES.sql();
  private final String name = "app" + NAMES.incrementAndGet();

  @BeforeEach
  void createRole() {
    admin.run("CREATE ROLE " + name + " LOGIN PASSWORD 'first'");
    admin.run("CREATE DATABASE " + name + " OWNER " + name);
  }

  @Test
  void aConnectionThatOpensReadOnlyDoesNotStay() {
    try (var database = new TestDatabase(url("first")).start()) {
      admin.run("ALTER DATABASE " + name + " SET default_transaction_read_only = on");
      Concurrently.run(
          7,
          n -> database.await(open -> open.run(client -> text(client, READ_ONLY)).otherwise("")));
      database.awaitDown("is read-only");

      admin.run("ALTER DATABASE " + name + " RESET default_transaction_read_only");
      database.awaitUp();

      assertThat(Concurrently.run(14, n -> database.ask(READ_ONLY))).containsOnly("off");
    }
  }

  @Test
  void newConnectionsUseARotatedPassword() {
    try (var database = new TestDatabase(url("first")).start()) {
      admin.run("ALTER ROLE " + name + " PASSWORD 'second'");
      String before = database.ask("SELECT now()::text");
      database.changeUrl(url("second"));

      database.awaitAnswer(
          "SELECT (backend_start > '"
              + before
              + "')::text FROM pg_stat_activity WHERE pid = pg_backend_pid()",
          "true");
      assertThat(Concurrently.run(14, n -> database.ask(READ_ONLY))).containsOnly("off");
    }
  }

  @Test
  void itIsDownWhenOnlyItsProbeIsStillLoggedIn() {
    try (var database = new TestDatabase(url("first")).start()) {
      String worker = database.ask("SELECT pg_backend_pid()");
      admin.run("ALTER ROLE " + name + " PASSWORD 'second'");
      admin.run("SELECT pg_terminate_backend(" + worker + ")");
      database.awaitDown("password authentication failed");

      database.changeUrl(url("second"));

      database.awaitAnswer("SELECT 1", "1");
    }
  }

  @Test
  void aChangedUrlIsFollowedOnceItWorks() {
    try (var database = new TestDatabase(url("first")).start()) {
      String stranger = TestServers.newDatabase();
      new TestDatabase(stranger).start().close();
      for (String wrong :
          List.of(
              url("first") + "_missing", url("mistyped"), TestServers.newDatabase(), stranger)) {
        database.changeUrl(wrong);
        assertThat(
                Concurrently.run(
                    21, n -> database.ask("SELECT current_database() FROM pg_sleep(0.5)")))
            .containsOnly(name);
      }

      database.changeUrl(url("first") + "?application_name=likes&options=-c%20work_mem%3D7MB");

      database.awaitAnswer(
          "SELECT current_setting('application_name') || current_setting('work_mem')", "likes7MB");
    }
  }

  @Test
  void countersThatWereLostAreDeclaredAgain() {
    try (var database = new TestDatabase(url("first")).start()) {
      String declared = database.ask(COUNTERS);
      new Sql(url("first")).run("DELETE FROM tallygate.counters");

      causeOutage(database);

      database.awaitAnswer(COUNTERS, declared);
    }
  }

  @Test
  void aCheckThatHangsAndThenFailsIsOutlastedAndRepeated() {
    var checks = new AtomicInteger();
    Promise<Void> second = Promise.promise();
    try (var database =
        new TestDatabase(
            url("first"),
            pool -> checks.incrementAndGet() == 2 ? second.future() : Future.succeededFuture())) {
      database.start();

      causeOutage(database);
      database.awaitUp();
      second.fail(new MisconfiguredException("a counter has changed its kind"));

      Waiting.until("the check is repeated", LIMIT, () -> checks.get() == 3);
      assertThat(database.isUp()).isTrue();
      assertThat(
              database.<Boolean>await(
                  open -> Future.succeededFuture(open.misconfigured().isComplete())))
          .isFalse();
    }
  }

  @Test
  void aWrongPasswordAtTheStartIsAWrongSetting() {
    try (var database = new TestDatabase(url("hunter2"))) {
      assertThatThrownBy(database::start)
          .hasCauseInstanceOf(MisconfiguredException.class)
          .hasMessageNotContaining("hunter2");
    }
  }

  private void causeOutage(TestDatabase database) {
    admin.run("ALTER ROLE " + name + " CONNECTION LIMIT 0");
    admin.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = ?", name);
    database.awaitDown("too many connections");
    admin.run("ALTER ROLE " + name + " CONNECTION LIMIT -1");
  }

  private String url(String password) {
    return POSTGRES.url(name, password, name);
  }
}
