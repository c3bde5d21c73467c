package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.CountLock;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Gateways die, freeze, stop, and start at bad times. */
class GatewayFaultTest extends FaultTestBase {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  @Test
  void killedGatewayLosesNothing() {
    experiment.startTraffic();

    first.gateway().kill();

    experiment.awaitProgress();
    experiment.close();
    second.client().awaitDrained();
    assertThat(workload.history().check(experiment.stored()).cases()).isEmpty();
    experiment.verify();
  }

  @Test
  void frozenGatewayBlocksNoOtherAndDoublesNothing() {
    experiment.startTraffic();

    first.gateway().freeze();
    Waiting.until(
        "the other gateway stores a write",
        Duration.ofSeconds(20),
        () -> workload.send(second.client().durable(), workload.like()) == ClientOutcome.CONFIRMED);
    assertStays(
        "the other gateway serves",
        Duration.ofMillis(1500),
        () -> readLarge(second).status() == 200);
    first.gateway().thaw();

    experiment.verify();
  }

  @Test
  void durableWritesSurviveTheLossOfRedisAndTheGatewayTogether() {
    experiment.burst(first.client().durable());

    first.gateway().freeze();
    redis().kill();
    first.gateway().kill();

    experiment.verify();
  }

  @Test
  void sigtermTurnsReadinessOffAndFinishesRequests() throws SQLException {
    experiment.confirm(first.client().durable(), workload.view());
    second.cutOffFromPostgres();
    CompletableFuture<ClientOutcome> inFlight;
    try (var lock = new CountLock(deployment.sql())) {
      lock.lockRows(workload.largeTarget());
      inFlight =
          CompletableFuture.supplyAsync(
              () -> workload.send(first.client().durable(), workload.view()));
      lock.awaitWaiters(1);

      first.gateway().signalTermination();

      Waiting.until(
          "it is not ready",
          TIMEOUT,
          () -> first.client().admin("GET", "/health/ready").status() == 503);
    }
    assertThat(inFlight).succeedsWithin(TIMEOUT).isEqualTo(ClientOutcome.CONFIRMED);
    first.gateway().awaitExit();
    experiment.verify();
  }

  @Test
  void sigtermWaitsUntilTheBacklogIsStored() {
    writeWithoutPostgres();

    first.gateway().signalTermination();
    assertStays(
        "the gateway waits", Duration.ofSeconds(1), () -> first.gateway().process().isPresent());
    first.toPostgres().release();
    first.gateway().awaitExit();

    redis().kill();
    experiment.verify();
  }

  @Test
  void gatewayStartsWithoutRedis() {
    first.toRedis().hold();

    first.gateway().restart();

    experiment.confirm(first.client(), workload.like());
    assertThat(isDegraded(readLarge(first))).isTrue();
    experiment.verify();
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

    experiment.confirm(first.client(), workload.like());
    experiment.confirm(first.client(), workload.view());
    experiment.verify();
  }
}
