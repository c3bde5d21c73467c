package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.awaitility.Awaitility;

/**
 * A failover to a standby that lacks the last commits. Those commits may be lost, and must then
 * disappear from the cache too. Writes that were stored earlier, or acknowledged while there was no
 * primary, must survive.
 */
final class LaggingFailover {
  private static final int LOST_WRITES = 300;
  private static final Duration HEAL_TIMEOUT = Duration.ofSeconds(10);

  private final Deployment deployment;
  private final Experiment experiment;
  private final Random random;
  private final Workload lagging = new Workload();
  private TestPostgres standby;

  LaggingFailover(Deployment deployment, Experiment experiment, Random random) {
    this.deployment = deployment;
    this.experiment = experiment;
    this.random = random;
  }

  /**
   * Pauses the experiment's traffic while the standby lags, so that none of its writes is allowed
   * to be lost.
   */
  void begin() {
    standby = deployment.postgres().startStandby();
    deployment.heal();
    experiment.whileDrained(
        () -> {
          deployment.postgres().stopWaitingForStandby();
          standby.crash();
          commitWhatTheStandbyLacks();
          deployment.postgres().crash();
        });
  }

  private void commitWhatTheStandbyLacks() {
    Client gateway = deployment.clients().get(0);
    List<Write> writes = lagging.mix("lagging", random, LOST_WRITES);
    BulkLikes.send(
        gateway.durable(), writes.stream().map(write -> write.asChange(gateway)).toList());
    writes.forEach(write -> lagging.history().record(write, ClientOutcome.UNKNOWN));
    assertThat(gateway.withType("item").add(lagging.prefix(), "stock", 5, "k").count("stock"))
        .isEqualTo(5);
  }

  /** Fails unless the gateways come to show what the new primary has. */
  void end() {
    standby.restart();
    deployment.nodes().forEach(node -> node.toPostgres().redirect(standby));
    deployment.promote(standby);
    deployment.heal();
    Awaitility.await().atMost(HEAL_TIMEOUT).untilAsserted(this::assertHealed);
  }

  private void assertHealed() {
    StoredState stored = StoredState.read(deployment.sql(), lagging.prefix());
    assertThat(
            new ConsistencyChecker(lagging.history(), stored).check(deployment.clients()).cases())
        .isEmpty();
    for (Client gateway : deployment.clients()) {
      assertThat(gateway.withType("item").read(lagging.prefix()).count("stock")).isZero();
    }
  }
}
