package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.tallygate.testing.Client;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one workload against a deployment, and then checks that every write was stored and shown
 * correctly.
 */
final class Experiment implements AutoCloseable {
  private static final BackgroundTraffic.Load LIGHT = new BackgroundTraffic.Load(1000, 30, 2);
  private static final BackgroundTraffic.Load MODERATED =
      new BackgroundTraffic.Load(1000, 30, 2, 4, 0);
  private static final int PROGRESS_WRITES = 200;
  private static final int BURST_WRITES = 100;
  private static final Duration PROGRESS_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(60);

  /** Twice the time within which cached counts are guaranteed to be right again. */
  private static final Duration HEAL_TIMEOUT = Duration.ofSeconds(10);

  private final Deployment deployment;
  private final Workload workload = new Workload();
  private final Random random;
  private @Nullable BackgroundTraffic traffic;
  private BackgroundTraffic.Load load = LIGHT;
  private Duration longestPause = Duration.ZERO;

  /**
   * Stores the workload's large target, and leaves it in the cache with only some of its members.
   */
  Experiment(Deployment deployment, long seed) {
    this.deployment = deployment;
    this.random = new Random(seed);
    Client gateway = deployment.clients().get(0);
    var likes = Stream.generate(workload::like).limit(Workload.MEMBERS_OF_A_LARGE_TARGET).toList();
    assertThat(workload.send(gateway.durable(), likes)).containsOnly(ClientOutcome.CONFIRMED);
    awaitDrained();
    deployment.redis().evict(workload.largeTarget());
    assertThat(gateway.read(workload.largeTarget()).count("like")).isEqualTo(likes.size());
  }

  Workload workload() {
    return workload;
  }

  /** Sends a write that must be confirmed. */
  void confirm(Client gateway, Write write) {
    assertThat(workload.send(gateway, write)).as("%s", write).isEqualTo(ClientOutcome.CONFIRMED);
  }

  /** Sends a batch of all kinds of write, of which some must be confirmed. */
  void burst(Client gateway) {
    assertThat(workload.send(gateway, workload.mix("burst", random, BURST_WRITES)))
        .contains(ClientOutcome.CONFIRMED);
  }

  /** Starts light traffic on all gateways, and waits until it flows. */
  void startTraffic() {
    startTraffic(LIGHT);
  }

  /** The same, with a {@link ModerationWorkload} beside it. */
  void startModeratedTraffic() {
    startTraffic(MODERATED);
  }

  void startTraffic(BackgroundTraffic.Load chosen) {
    load = chosen;
    resumeTraffic();
    awaitProgress();
  }

  /**
   * Stops the traffic, waits for the drain, runs the work, and resumes the traffic. This time does
   * not count towards {@link #longestPause}.
   */
  void whileDrained(Runnable work) {
    awaitDrained();
    work.run();
    resumeTraffic();
  }

  private void resumeTraffic() {
    traffic = new BackgroundTraffic(workload, deployment.clients(), load, random.nextLong());
  }

  /** Waits until {@link #PROGRESS_WRITES} more writes are confirmed. */
  void awaitProgress() {
    int goal = workload.history().count(ClientOutcome.CONFIRMED) + PROGRESS_WRITES;
    Waiting.until(
        "more writes are confirmed",
        PROGRESS_TIMEOUT,
        () -> workload.history().count(ClientOutcome.CONFIRMED) >= goal);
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
    deployment.clients().forEach(gateway -> gateway.awaitDrained(DRAIN_TIMEOUT));
  }

  /**
   * Ends every fault, stops the traffic, and returns the violations. Stale answers are checked
   * again until the gateways' time to heal is up.
   */
  Violations check() {
    deployment.heal();
    if (traffic != null) {
      awaitProgress();
    }
    awaitDrained();
    return load.moderators() == 0 ? checkUntilFresh(violations -> {}) : checkWithModeration();
  }

  private Violations checkWithModeration() {
    ModerationChecker.awaitBackgroundWork(deployment.sql());
    Violations violations =
        checkUntilFresh(found -> workload.moderation().check(deployment, found));
    new ModerationChecker(deployment.sql(), deployment.clients(), violations)
        .checkReconcileRepairsNothing();
    return violations;
  }

  private Violations checkUntilFresh(Consumer<Violations> furtherCheck) {
    var healing = Stopwatch.createStarted();
    while (true) {
      boolean lastChance = healing.elapsed().compareTo(HEAL_TIMEOUT) > 0;
      Violations violations =
          new ConsistencyChecker(workload.history(), stored()).check(deployment.clients());
      workload.reservations().check(deployment.sql(), deployment.clients(), violations);
      workload.carts().check(deployment.sql(), deployment.clients(), violations);
      workload.comments().check(deployment.sql(), violations);
      furtherCheck.accept(violations);
      if (violations.stale() == 0 || lastChance) {
        return violations;
      }
    }
  }

  /** Fails unless every write is stored as often as it should be, and every gateway shows that. */
  void verify() {
    Violations violations = check();
    assertThat(violations.cases())
        .as(
            "%d lost, %d doubled, %d stale, %d leaked",
            violations.lost(), violations.doubled(), violations.stale(), violations.leaked())
        .isEmpty();
    assertThat(workload.unexpectedStatuses()).as("unexpected statuses").isEmpty();
    assertThat(deployment.clients().get(0).status().body().getLong("deadLetters")).isZero();
  }

  StoredState stored() {
    return StoredState.read(deployment.sql(), workload.prefix());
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
