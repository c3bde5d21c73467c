package io.tallygate.bench;

import com.google.common.collect.Ordering;
import io.tallygate.testing.TestCitus;
import java.util.List;

/** Measures what a like costs the coordinator and each worker, beside one plain PostgreSQL. */
final class CitusCase {
  /** The gateway, Redis and the coordinator come before the workers in a run's times. */
  private static final int FIRST_WORKER = 3;

  private CitusCase() {}

  static void measure(CaseRunner runner) {
    if (!TestCitus.isInstalled()) {
      throw new BenchException("The local PostgreSQL lacks the extension citus.");
    }
    for (int workers : List.of(0, 1, 2, 4)) {
      try (var tallygate = MeasuredGateway.startOnCitus(runner, Workload.SPREAD, workers)) {
        var likes = new Contender("Workers: " + workers, tallygate::run);
        runner.warmUp(likes);
        List<TimedRun> runs = runner.alternate(List.of(likes)).get(0);
        TimedRun median =
            Ordering.natural().onResultOf(TimedRun::rate).sortedCopy(runs).get(runs.size() / 2);
        List<Double> cpu = median.cpuMicrosPerRequest();
        runner.note(
            "%s %,.0f/s; CPU microseconds/like: gateway %.1f, Redis %.1f, coordinator %.1f, workers %s",
            likes.name(),
            median.rate(),
            cpu.get(0),
            cpu.get(1),
            cpu.get(2),
            cpu.stream().skip(FIRST_WORKER).map("%.1f"::formatted).toList());
        likes.checkFailures(runs);
      }
    }
  }
}
