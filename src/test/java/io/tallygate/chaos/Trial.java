package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.tallygate.testing.Client;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One workload on a deployment, from its first write to the verdict. */
final class Trial implements AutoCloseable {
  private static final Traffic.Load LIGHT = new Traffic.Load(1000, 30, 2);
  private static final int PROGRESS_WRITES = 200;
  private static final int BURST_WRITES = 100;
  private static final Duration PROGRESS_LIMIT = Duration.ofSeconds(20);
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(60);

  /** Twice the promised time. */
  private static final Duration HEAL_LIMIT = Duration.ofSeconds(10);

  private final Deployment deployment;
  private final Workload workload = new Workload();
  private final Random random;
  private @Nullable Traffic traffic;
  private Traffic.Load load = LIGHT;
  private Duration longestPause = Duration.ZERO;

  /** Starts with the large target stored, and cached in part. */
  Trial(Deployment deployment, long seed) {
    this.deployment = deployment;
    this.random = new Random(seed);
    Client gateway = deployment.clients().get(0);
    var likes = Stream.generate(workload::like).limit(Workload.MEMBERS_OF_A_LARGE_TARGET).toList();
    assertThat(workload.send(gateway.durable(), likes)).containsOnly(Fate.CONFIRMED);
    awaitDrained();
    deployment.redis().evict(workload.largeTarget());
    assertThat(gateway.read(workload.largeTarget()).count("like")).isEqualTo(likes.size());
  }

  Workload workload() {
    return workload;
  }

  /** Sends a write that must be confirmed. */
  void confirm(Client gateway, Write write) {
    assertThat(workload.send(gateway, write)).as("%s", write).isEqualTo(Fate.CONFIRMED);
  }

  /** Sends a batch of all kinds of write, of which some must be confirmed. */
  void burst(Client gateway) {
    assertThat(workload.send(gateway, workload.mix("burst", random, BURST_WRITES)))
        .contains(Fate.CONFIRMED);
  }

  /** Starts light traffic on all gateways, and waits until it flows. */
  void startTraffic() {
    startTraffic(LIGHT);
  }

  void startTraffic(Traffic.Load chosen) {
    load = chosen;
    resumeTraffic();
    awaitProgress();
  }

  /** Does something while there is no traffic and no backlog. That time is no pause. */
  void whileDrained(Runnable work) {
    awaitDrained();
    work.run();
    resumeTraffic();
  }

  private void resumeTraffic() {
    traffic = new Traffic(workload, deployment.clients(), load, random.nextLong());
  }

  /** Waits until a good many more writes are confirmed. */
  void awaitProgress() {
    int goal = workload.history().count(Fate.CONFIRMED) + PROGRESS_WRITES;
    Waiting.until(
        "more writes are confirmed",
        PROGRESS_LIMIT,
        () -> workload.history().count(Fate.CONFIRMED) >= goal);
  }

  /** The longest time without a confirmed write, in all the traffic so far. */
  Duration longestPause() {
    return traffic == null
        ? longestPause
        : Collections.max(List.of(longestPause, traffic.longestPause()));
  }

  /** Stops the traffic, and waits until PostgreSQL has all that was acknowledged. */
  void awaitDrained() {
    close();
    deployment.clients().forEach(gateway -> gateway.awaitDrained(DRAIN_LIMIT));
  }

  /** Ends every fault and all traffic, and gives the gateways their time to heal. */
  Findings check() {
    deployment.heal();
    if (traffic != null) {
      awaitProgress();
    }
    awaitDrained();
    var healing = Stopwatch.createStarted();
    while (true) {
      boolean lastChance = healing.elapsed().compareTo(HEAL_LIMIT) > 0;
      Findings findings = new Checker(workload.history(), stored()).check(deployment.clients());
      workload.sales().check(deployment.sql(), deployment.clients(), findings);
      workload.discussion().check(deployment.sql(), findings);
      if (findings.stale() == 0 || lastChance) {
        return findings;
      }
    }
  }

  /** Fails unless every write is stored as often as it should be, and every gateway shows that. */
  void verify() {
    Findings findings = check();
    assertThat(findings.cases())
        .as("%d lost, %d doubled, %d stale", findings.lost(), findings.doubled(), findings.stale())
        .isEmpty();
    assertThat(workload.unexpectedStatuses()).as("unexpected statuses").isEmpty();
    assertThat(deployment.clients().get(0).status().body().getLong("deadLetters")).isZero();
  }

  Stored stored() {
    return Stored.read(deployment.sql(), workload.prefix());
  }

  /** Stops the traffic. */
  @Override
  public void close() {
    if (traffic != null) {
      traffic.close();
      longestPause = longestPause();
      traffic = null;
    }
  }
}
