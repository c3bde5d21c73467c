package io.tallygate.chaos;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.chaos.Fault.Destroys;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** Breaks a deployment under traffic, one random fault after another. */
final class LongRun {
  private static final int SHORTEST_FAULT_MILLIS = 200;
  private static final int LONGEST_FAULT_MILLIS = 3000;
  private static final Duration CALM = Duration.ofMillis(500);

  private final Deployment deployment;
  private final Traffic.Load load;
  private final Random random;
  private final Trial trial;
  private Destroys destroyedSinceDrain = Destroys.NEITHER;

  LongRun(Deployment deployment, Traffic.Load load, long seed) {
    this.deployment = deployment;
    this.load = load;
    this.random = new Random(seed);
    this.trial = new Trial(deployment, random.nextLong());
  }

  /** What a run came to. */
  record Result(
      int acknowledged,
      int unknown,
      int reservations,
      int comments,
      int reshards,
      Findings findings,
      Set<Integer> unexpectedStatuses,
      Duration longestPause) {
    boolean passed() {
      return findings.cases().isEmpty() && unexpectedStatuses.isEmpty();
    }
  }

  Result run(int count, Consumer<String> progress) {
    var faults = new Faults(deployment, trial, random);
    History history = trial.workload().history();
    trial.startTraffic(load);
    var reshuffling =
        new Reshuffling(
            trial.workload(), deployment.clients(), Duration.ofSeconds(1), random.nextLong());
    try (reshuffling) {
      for (int i = 1; i <= count; i++) {
        Fault fault = faults.next();
        progress.accept(
            "%3d/%d %,10d acknowledged, longest pause %,d ms, then %s"
                .formatted(
                    i,
                    count,
                    history.count(Fate.CONFIRMED),
                    trial.longestPause().toMillis(),
                    fault.name()));
        spareTheOtherCopy(fault.destroys());
        endure(fault);
      }
    }
    Findings findings = trial.check();
    return new Result(
        history.count(Fate.CONFIRMED),
        history.count(Fate.UNKNOWN),
        trial.workload().sales().reservations(),
        trial.workload().discussion().comments(),
        reshuffling.changes(),
        findings,
        trial.workload().unexpectedStatuses(),
        trial.longestPause());
  }

  /** No promise covers the loss of both copies before a drain, so one comes in between. */
  private void spareTheOtherCopy(Destroys next) {
    if (next == Destroys.NEITHER) {
      return;
    }
    if (destroyedSinceDrain != Destroys.NEITHER && destroyedSinceDrain != next) {
      trial.whileDrained(() -> {});
    }
    destroyedSinceDrain = next;
  }

  private void endure(Fault fault) {
    fault.start().run();
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofMillis(random.nextInt(SHORTEST_FAULT_MILLIS, LONGEST_FAULT_MILLIS)));
    fault.end().run();
    deployment.heal();
    trial.awaitProgress();
    Uninterruptibles.sleepUninterruptibly(CALM);
  }
}
