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
 * The draining gateway is stopped at each step of a round, and the other must finish it.
 *
 * <p>Each test starts with the first gateway's drain waiting for a row lock, in a round that holds
 * one view. The second gateway cannot reach PostgreSQL, so it takes no round until then.
 */
class DrainFaultTest extends Scenarios {
  private static final Duration STEP_LIMIT = Duration.ofSeconds(20);

  private CountLock rowLock;

  @BeforeEach
  void stallTheDrain() throws SQLException {
    trial.confirm(first.client(), workload.view());
    trial.awaitDrained();
    second.cutOffFromPostgres();
    rowLock = new CountLock(deployment.sql());
    rowLock.lockRows(workload.largeTarget());
    trial.confirm(second.client(), workload.view());
    rowLock.awaitWaiters(1);
    trial.burst(first.client());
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
    trial.verify();
  }

  @Test
  void drainKilledAfterTheCommitDoublesNothing() throws Exception {
    try (var tableLock = new CountLock(deployment.sql())) {
      var locking = new FutureTask<>(() -> lockTableAndCountViews(tableLock));
      new Thread(locking).start();
      rowLock.awaitWaiters(2);
      rowLock.release();
      assertThat(locking.get(STEP_LIMIT.toSeconds(), TimeUnit.SECONDS)).isEqualTo(2);

      first.gateway().kill();
    }

    letTheSecondTakeOver();
    trial.verify();
  }

  @Test
  void drainKilledBeforeTheSettleDoublesNothing() throws SQLException {
    killWithTheSettleOnItsWay();
    first.toRedis().cut();

    letTheSecondTakeOver();
    trial.verify();
  }

  @Test
  void settleThatArrivesAfterATakeoverChangesNothing() throws SQLException {
    killWithTheSettleOnItsWay();
    letTheSecondTakeOver();
    trial.confirm(second.client().durable(), workload.view());
    trial.confirm(second.client(), workload.view());

    first.toRedis().release();

    trial.verify();
  }

  @Test
  void drainFrozenInItsTransactionLosesItsLocks() throws SQLException {
    first.gateway().freeze();
    rowLock.release();

    letTheSecondTakeOver();
    trial.burst(second.client());
    first.gateway().thaw();

    trial.verify();
  }

  private long lockTableAndCountViews(CountLock lock) throws SQLException {
    lock.lockTable();
    return lock.count(workload.largeTarget(), "view");
  }

  /** The gateway takes a second to give up on Redis, long after it has sent the settle. */
  private void killWithTheSettleOnItsWay() throws SQLException {
    first.toRedis().hold();
    rowLock.release();
    Waiting.until("the round is committed", STEP_LIMIT, () -> storedViews() >= 2);
    Waiting.until("Redis is given up on", STEP_LIMIT, () -> isDegraded(readLarge(first)));
    first.gateway().kill();
  }

  private void letTheSecondTakeOver() {
    assertThat(second.client().status().body().getLong("backlog")).isPositive();
    second.toPostgres().release();
    second.await("postgres", "up");
    second.client().awaitDrained(STEP_LIMIT);
    assertThat(readLarge(second).count("view")).isEqualTo(storedViews());
  }
}
