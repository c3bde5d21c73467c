package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.CountLock;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Stops the draining gateway at each step of a drain batch, and checks that the other gateway
 * finishes the batch.
 *
 * <p>Each test starts with the first gateway's drain waiting for a row lock, in a batch that holds
 * one view. The second gateway is cut off from PostgreSQL, so it drains nothing until the test lets
 * it take over.
 */
class DrainFaultTest extends FaultTestBase {
  private static final Duration STEP_TIMEOUT = Duration.ofSeconds(20);

  private CountLock rowLock;

  @BeforeEach
  void stallTheDrain() throws SQLException {
    experiment.confirm(first.client(), workload.view());
    experiment.awaitDrained();
    second.cutOffFromPostgres();
    rowLock = new CountLock(deployment.sql());
    rowLock.lockRows(workload.largeTarget());
    experiment.confirm(second.client(), workload.view());
    rowLock.awaitWaiters(1);
    experiment.burst(first.client());
  }

  @AfterEach
  void unlock() throws SQLException {
    rowLock.close();
  }

  @Test
  void drainKilledAfterTheReadLosesNothing() throws SQLException {
    first.gateway().kill();
    rowLock.release();

    assertThat(storedViews()).isOne();
    letTheSecondTakeOver();
    experiment.verify();
  }

  @Test
  void drainKilledAfterTheCommitDoublesNothing() throws Exception {
    try (var tableLock = new CountLock(deployment.sql())) {
      var locking = new FutureTask<>(() -> lockTableAndCountViews(tableLock));
      new Thread(locking).start();
      rowLock.awaitWaiters(2);
      rowLock.release();
      assertThat(locking.get(STEP_TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isEqualTo(2);

      first.gateway().kill();
    }

    letTheSecondTakeOver();
    experiment.verify();
  }

  @Test
  void drainKilledBeforeItAcknowledgesDoublesNothing() throws SQLException {
    killWithTheAcknowledgementInFlight();
    first.toRedis().cut();

    letTheSecondTakeOver();
    experiment.verify();
  }

  @Test
  void acknowledgementThatArrivesAfterATakeoverChangesNothing() throws SQLException {
    killWithTheAcknowledgementInFlight();
    letTheSecondTakeOver();
    experiment.confirm(second.client().durable(), workload.view());
    experiment.confirm(second.client(), workload.view());

    first.toRedis().release();

    experiment.verify();
  }

  @Test
  void drainFrozenInItsTransactionLosesItsLocks() throws SQLException {
    first.gateway().freeze();
    rowLock.release();

    letTheSecondTakeOver();
    experiment.burst(second.client());
    first.gateway().thaw();

    experiment.verify();
  }

  private long lockTableAndCountViews(CountLock lock) throws SQLException {
    lock.lockTable();
    return lock.count(workload.largeTarget(), "view");
  }

  /**
   * Kills the first gateway while the relay holds its acknowledgement of the batch. The gateway
   * takes a second to give up on Redis, so a degraded answer shows that it has sent the
   * acknowledgement by then.
   */
  private void killWithTheAcknowledgementInFlight() throws SQLException {
    first.toRedis().hold();
    rowLock.release();
    Waiting.until("the batch is committed", STEP_TIMEOUT, () -> storedViews() >= 2);
    Waiting.until("Redis is given up on", STEP_TIMEOUT, () -> isDegraded(readLarge(first)));
    first.gateway().kill();
  }

  private void letTheSecondTakeOver() {
    assertThat(second.client().status().body().getLong("backlog")).isPositive();
    second.toPostgres().release();
    second.await("postgres", "up");
    second.client().awaitDrained(STEP_TIMEOUT);
    assertThat(readLarge(second).count("view")).isEqualTo(storedViews());
  }
}
