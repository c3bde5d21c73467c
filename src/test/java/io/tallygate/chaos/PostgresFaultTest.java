package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Deployment.Site;
import io.tallygate.chaos.Write.Vote;
import io.tallygate.testing.Client;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** PostgreSQL goes away, alone or together with Redis. */
class PostgresFaultTest extends Scenarios {
  private static final int BATCH = 500;

  /** For a request that meets a fault which the gateway has yet to notice. */
  private static final Duration FIRST_REFUSAL_LIMIT = Duration.ofSeconds(8);

  private static final Duration PROMPT = Duration.ofSeconds(2);

  @Test
  void cachedTargetsGoOnWhilePostgresIsCrashed() {
    trial.startTraffic();

    deployment.postgres().crash();

    assertOnlyCachedTargetsGoOn();
    trial.verify();
  }

  @Test
  void cachedTargetsGoOnWhilePostgresIsFrozen() {
    trial.startTraffic();

    deployment.postgres().freeze();

    assertOnlyCachedTargetsGoOn();
    trial.verify();
  }

  @Test
  void failoverToALaggingStandbyLosesOnlyWhatThatLacks() {
    trial.startTraffic();
    var failover = new LaggingFailover(deployment, trial, new Random(SEED));

    failover.begin();
    trial.awaitProgress();
    failover.end();

    trial.verify();
  }

  @Test
  void requestThatMeetsAFreezingPostgresIsAnsweredInTime() {
    Client impatient = first.client().withTimeout(FIRST_REFUSAL_LIMIT);
    Vote like = workload.like();
    deployment.postgres().freeze();

    var lookup =
        CompletableFuture.supplyAsync(
            () -> like.sendAlone(impatient), work -> new Thread(work).start());
    assertUnavailable(impatient.read(workload.prefix() + "uncached"));

    assertThat(isDegraded(lookup.join())).isTrue();
    workload.history().record(like, Fate.CONFIRMED);
    trial.verify();
  }

  @Test
  void durableWriteIsNotConfirmedWithoutPostgres() {
    deployment.sites().forEach(Site::cutOffFromPostgres);

    assertUnavailable(workload.view().sendAlone(first.client().durable()));

    workload.history().record(workload.view(), Fate.UNKNOWN);
    trial.verify();
  }

  @Test
  void fullBacklogRefusesWritesAndThenRecovers() {
    deployment.sites().forEach(Site::cutOffFromPostgres);
    var views = Collections.nCopies(BATCH, workload.view());
    for (int sent = 0; sent < MAX_BACKLOG; sent += BATCH) {
      assertThat(workload.send(first.client(), views)).containsOnly(Fate.CONFIRMED);
    }

    assertUnavailable(workload.view().sendAlone(second.client().withTimeout(PROMPT)));
    assertThat(readLarge(second).count("view")).isEqualTo(MAX_BACKLOG);
    assertThat(second.client().status().body().getLong("backlog")).isEqualTo(MAX_BACKLOG);

    trial.verify();
    trial.confirm(second.client(), workload.view());
  }

  @Test
  void withBothStoresFrozenRequestsGetAPrompt503() {
    deployment.postgres().freeze();
    redis().freeze();

    assertUnavailable(workload.view().sendAlone(first.client().withTimeout(FIRST_REFUSAL_LIMIT)));
    workload.history().record(workload.view(), Fate.UNKNOWN);
    Waiting.until("the gateway is not ready", FIRST_REFUSAL_LIMIT, () -> !first.client().isReady());

    assertUnavailable(first.client().withTimeout(PROMPT).read(workload.largeTarget()));
    assertThat(first.client().admin("GET", "/health/live").status()).isEqualTo(200);
    trial.verify();
  }

  @Test
  void bothStoresDyingUnderTrafficLosesNothing() {
    trial.startTraffic();

    deployment.postgres().crash();
    trial.awaitProgress();
    redis().kill();

    assertUnavailable(first.client().withTimeout(PROMPT).read(workload.largeTarget()));
    trial.verify();
  }

  private void assertOnlyCachedTargetsGoOn() {
    deployment.awaitEverywhere("postgres", "down");
    trial.confirm(first.client(), workload.like());
    trial.confirm(second.client(), workload.view());
    trial.burst(first.client());
    assertThat(first.client().isReady()).isTrue();
    assertUnavailable(first.client().withTimeout(PROMPT).read(workload.prefix() + "uncached"));
  }
}
