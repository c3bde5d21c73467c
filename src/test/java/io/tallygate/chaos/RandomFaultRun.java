package io.tallygate.chaos;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.chaos.Fault.Destroys;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** Breaks a deployment under traffic, one random fault after another. */
final class RandomFaultRun {
  private static final int SHORTEST_FAULT_MILLIS = 200;
  private static final int LONGEST_FAULT_MILLIS = 3000;
  private static final Duration DELAY_BETWEEN_FAULTS = Duration.ofMillis(500);

  private final Deployment deployment;
  private final BackgroundTraffic.Load load;
  private final Random random;
  private final Experiment experiment;
  private Destroys destroyedSinceDrain = Destroys.NEITHER;

  RandomFaultRun(Deployment deployment, BackgroundTraffic.Load load, long seed) {
    this.deployment = deployment;
    this.load = load;
    this.random = new Random(seed);
    this.experiment = new Experiment(deployment, random.nextLong());
  }

  /** The totals of a run, and what its final check found. */
  record Result(
      int acknowledged,
      int unknown,
      int reservations,
      CartWorkload.Totals carts,
      int comments,
      int reshards,
      ModerationWorkload.Totals moderation,
      Violations violations,
      Set<Integer> unexpectedStatuses,
      Duration longestPause) {
    boolean passed() {
      return violations.cases().isEmpty() && unexpectedStatuses.isEmpty();
    }
  }

  Result run(int count, Consumer<String> progress) {
    var faults = new FaultPicker(deployment, experiment, random);
    History history = experiment.workload().history();
    experiment.startTraffic(load);
    var resharder =
        new RandomResharder(
            experiment.workload(), deployment.clients(), Duration.ofSeconds(1), random.nextLong());
    try (resharder) {
      for (int i = 1; i <= count; i++) {
        Fault fault = faults.next();
        progress.accept(
            "%3d/%d %,10d acknowledged, longest pause %,d ms, then %s"
                .formatted(
                    i,
                    count,
                    history.count(ClientOutcome.CONFIRMED),
                    experiment.longestPause().toMillis(),
                    fault.name()));
        drainBeforeLosingTheLastCopy(fault.destroys());
        injectAndHeal(fault);
        experiment.workload().moderation().bans().timeOneBan(deployment.clients());
      }
    }
    Violations violations = experiment.check();
    return new Result(
        history.count(ClientOutcome.CONFIRMED),
        history.count(ClientOutcome.UNKNOWN),
        experiment.workload().reservations().size(),
        experiment.workload().carts().totals(),
        experiment.workload().comments().comments(),
        resharder.changes(),
        experiment.workload().moderation().totals(),
        violations,
        experiment.workload().unexpectedStatuses(),
        experiment.longestPause());
  }

  /**
   * Waits for a drain if the next fault would destroy the one remaining copy of a write. Tallygate
   * does not guarantee a write whose two copies are both lost before it is drained.
   */
  private void drainBeforeLosingTheLastCopy(Destroys next) {
    if (next == Destroys.NEITHER) {
      return;
    }
    if (destroyedSinceDrain != Destroys.NEITHER && destroyedSinceDrain != next) {
      experiment.whileDrained(() -> {});
    }
    destroyedSinceDrain = next;
  }

  private void injectAndHeal(Fault fault) {
    fault.start().run();
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofMillis(random.nextInt(SHORTEST_FAULT_MILLIS, LONGEST_FAULT_MILLIS)));
    fault.end().run();
    deployment.heal();
    experiment.awaitProgress();
    Uninterruptibles.sleepUninterruptibly(DELAY_BETWEEN_FAULTS);
  }
}
