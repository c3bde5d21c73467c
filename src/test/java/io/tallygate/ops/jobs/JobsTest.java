package io.tallygate.ops.jobs;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs belong to no one gateway. */
@Tag("slow")
class JobsTest {
  private final Sql sql = new Sql(TestServers.newDatabase());
  private final GatewayProcess first = GatewayProcess.of(sql.url(), null);
  private final GatewayProcess second = GatewayProcess.of(sql.url(), null);

  @AfterEach
  void stop() {
    first.close();
    second.close();
  }

  @Test
  void twoGatewaysStartOneNightlyReconcile() {
    var justPassed = reconcileIn(Duration.ofMinutes(-1));
    first.config(justPassed).launch();
    second.config(justPassed).start();
    first.awaitReady();

    Waiting.until("a job has started", Duration.ofSeconds(10), () -> !jobs().isEmpty());
    var job = ReconcileJobs.awaitDone(first.client(), "/admin/jobs/" + jobs().get(0));
    first.terminate();
    second.terminate();

    assertThat(job.getString("kind")).isEqualTo("reconcile");
    assertThat(jobs()).hasSize(1);
  }

  @Test
  void anotherGatewayFinishesTheJobOfADeadOne() throws SQLException {
    var notDue = reconcileIn(Duration.ofHours(5));
    first.config(notDue).start();
    BulkLikes.byFans(first.client(), "42", 0, 3);
    StoreBackdoor.skewCounts(sql, "42", 1);
    String path;
    try (var lock = StoreBackdoor.blockWrites(sql)) {
      path = ReconcileJobs.start(first.client());
      lock.awaitWaiter();
      first.kill();
    }

    second.config(notDue).start();
    assertThat(second.client().admin("GET", path).body().getString("state")).isEqualTo("running");
    sql.run("UPDATE tallygate.jobs SET taken_until = taken_until - interval '15 seconds'");

    assertThat(ReconcileJobs.awaitDone(second.client(), path).getLong("repaired")).isOne();
    assertThat(sql.count("post", "42", "like")).isEqualTo(3);
    assertThat(jobs()).as("no nightly job before its time").hasSize(1);
  }

  private List<String> jobs() {
    return sql.column("SELECT id FROM tallygate.jobs WHERE kind = 'reconcile'");
  }

  private static String reconcileIn(Duration delay) {
    return "reconcile: { at: '%s' }".formatted(LocalTime.now(UTC).plus(delay).truncatedTo(MINUTES));
  }
}
