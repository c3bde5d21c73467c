package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.CountLock;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Gateways die, freeze, stop, and start at bad times. */
class GatewayFaultTest extends Scenarios {
  private static final Duration NOTICE_LIMIT = Duration.ofSeconds(10);

  @Test
  void killedGatewayLosesNothing() {
    trial.startTraffic();

    first.gateway().kill();

    trial.awaitProgress();
    trial.close();
    second.client().awaitDrained();
    assertThat(workload.history().check(trial.stored()).cases()).isEmpty();
    trial.verify();
  }

  @Test
  void frozenGatewayHoldsNobodyUpAndDoublesNothing() {
    trial.startTraffic();

    first.gateway().freeze();
    Waiting.until(
        "the other gateway stores a write",
        Duration.ofSeconds(20),
        () -> workload.send(second.client().durable(), workload.like()) == Fate.CONFIRMED);
    assertStays(
        "the other gateway serves",
        Duration.ofMillis(1500),
        () -> readLarge(second).status() == 200);
    first.gateway().thaw();

    trial.verify();
  }

  @Test
  void durableWritesSurviveTheLossOfRedisAndTheGatewayTogether() {
    trial.burst(first.client().durable());

    first.gateway().freeze();
    redis().kill();
    first.gateway().kill();

    trial.verify();
  }

  @Test
  void sigtermTurnsReadinessOffAndFinishesRequests() throws SQLException {
    trial.confirm(first.client().durable(), workload.view());
    second.cutOffFromPostgres();
    CompletableFuture<Fate> underWay;
    try (var lock = new CountLock(deployment.sql())) {
      lock.lockRows(workload.largeTarget());
      underWay =
          CompletableFuture.supplyAsync(
              () -> workload.send(first.client().durable(), workload.view()));
      lock.awaitWaiters(1);

      first.gateway().signalTermination();

      Waiting.until(
          "it is not ready",
          NOTICE_LIMIT,
          () -> first.client().admin("GET", "/health/ready").status() == 503);
    }
    assertThat(underWay).succeedsWithin(NOTICE_LIMIT).isEqualTo(Fate.CONFIRMED);
    first.gateway().awaitExit();
    trial.verify();
  }

  @Test
  void sigtermLeavesNothingInRedisAlone() {
    writeWithoutPostgres();

    first.gateway().signalTermination();
    assertStays(
        "the gateway waits", Duration.ofSeconds(1), () -> first.gateway().process().isPresent());
    first.toPostgres().release();
    first.gateway().awaitExit();

    redis().kill();
    trial.verify();
  }

  @Test
  void gatewayStartsWithoutRedis() {
    first.toRedis().hold();

    first.gateway().restart();

    trial.confirm(first.client(), workload.like());
    assertThat(isDegraded(readLarge(first))).isTrue();
    trial.verify();
  }

  @Test
  void gatewayStartsWithoutPostgres() {
    deployment.postgres().crash();

    first.gateway().launch();

    Waiting.until(
        "it says why it is not ready",
        Duration.ofSeconds(90),
        () ->
            first.client().call("GET", "/health/ready").text().contains("not reached PostgreSQL"));
    assertUnavailable(first.client().admin("GET", "/health/ready"));
    assertThat(first.client().admin("GET", "/health/live").status()).isEqualTo(200);
    assertThat(second.client().isReady()).as("a gateway that has reached it before").isTrue();
    // It cannot tell yet whether this Redis belongs to its database.
    assertUnavailable(readLarge(first));

    deployment.postgres().restart();

    first.gateway().awaitReady();

    trial.confirm(first.client(), workload.like());
    trial.confirm(first.client(), workload.view());
    trial.verify();
  }
}
