package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Deployment.GatewayNode;
import io.tallygate.chaos.Write.Tap;
import io.tallygate.testing.Client;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** PostgreSQL becomes unavailable, alone or together with Redis. */
class PostgresFaultTest extends FaultTestBase {
  private static final int BATCH = 500;

  /** How long a request may take when the gateway has not noticed the fault yet. */
  private static final Duration UNDETECTED_FAULT_TIMEOUT = Duration.ofSeconds(8);

  private static final Duration SHORT_TIMEOUT = Duration.ofSeconds(2);

  @Test
  void cachedTargetsGoOnWhilePostgresIsCrashed() {
    experiment.startTraffic();

    deployment.postgres().crash();

    assertOnlyCachedTargetsGoOn();
    experiment.verify();
  }

  @Test
  void cachedTargetsGoOnWhilePostgresIsFrozen() {
    experiment.startTraffic();

    deployment.postgres().freeze();

    assertOnlyCachedTargetsGoOn();
    experiment.verify();
  }

  @Test
  void failoverToALaggingStandbyLosesOnlyUnreplicatedCommits() {
    experiment.startTraffic();
    var failover = new LaggingFailover(deployment, experiment, new Random(SEED));

    failover.begin();
    experiment.awaitProgress();
    failover.end();

    experiment.verify();
  }

  @Test
  void requestThatMeetsAFreezingPostgresIsAnsweredInTime() {
    Client impatient = first.client().withTimeout(UNDETECTED_FAULT_TIMEOUT);
    Tap like = workload.like();
    deployment.postgres().freeze();

    var lookup =
        CompletableFuture.supplyAsync(
            () -> like.sendAlone(impatient), work -> new Thread(work).start());
    assertUnavailable(impatient.read(workload.prefix() + "uncached"));

    assertThat(isDegraded(lookup.join())).isTrue();
    workload.history().record(like, ClientOutcome.CONFIRMED);
    experiment.verify();
  }

  @Test
  void durableWriteIsNotConfirmedWithoutPostgres() {
    deployment.nodes().forEach(GatewayNode::cutOffFromPostgres);

    assertUnavailable(workload.view().sendAlone(first.client().durable()));

    workload.history().record(workload.view(), ClientOutcome.UNKNOWN);
    experiment.verify();
  }

  @Test
  void fullBacklogRefusesWritesAndThenRecovers() {
    deployment.nodes().forEach(GatewayNode::cutOffFromPostgres);
    var views = Collections.nCopies(BATCH, workload.view());
    for (int sent = 0; sent < MAX_BACKLOG; sent += BATCH) {
      assertThat(workload.send(first.client(), views)).containsOnly(ClientOutcome.CONFIRMED);
    }

    assertUnavailable(workload.view().sendAlone(second.client().withTimeout(SHORT_TIMEOUT)));
    assertThat(readLarge(second).count("view")).isEqualTo(MAX_BACKLOG);
    assertThat(second.client().status().body().getLong("backlog")).isEqualTo(MAX_BACKLOG);

    experiment.verify();
    experiment.confirm(second.client(), workload.view());
  }

  @Test
  void withBothStoresFrozenRequestsGetAPrompt503() {
    deployment.postgres().freeze();
    redis().freeze();

    assertUnavailable(
        workload.view().sendAlone(first.client().withTimeout(UNDETECTED_FAULT_TIMEOUT)));
    workload.history().record(workload.view(), ClientOutcome.UNKNOWN);
    Waiting.until(
        "the gateway is not ready", UNDETECTED_FAULT_TIMEOUT, () -> !first.client().isReady());

    assertUnavailable(first.client().withTimeout(SHORT_TIMEOUT).read(workload.largeTarget()));
    assertThat(first.client().admin("GET", "/health/live").status()).isEqualTo(200);
    experiment.verify();
  }

  @Test
  void bothStoresDyingUnderTrafficLosesNothing() {
    experiment.startTraffic();

    deployment.postgres().crash();
    experiment.awaitProgress();
    redis().kill();

    assertUnavailable(first.client().withTimeout(SHORT_TIMEOUT).read(workload.largeTarget()));
    experiment.verify();
  }

  private void assertOnlyCachedTargetsGoOn() {
    deployment.awaitEverywhere("postgres", "down");
    experiment.confirm(first.client(), workload.like());
    experiment.confirm(second.client(), workload.view());
    experiment.burst(first.client());
    assertThat(first.client().isReady()).isTrue();
    assertUnavailable(
        first.client().withTimeout(SHORT_TIMEOUT).read(workload.prefix() + "uncached"));
  }
}
