package io.tallygate.bench;

import com.google.common.collect.Ordering;
import io.tallygate.testing.TestCitus;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Measures what a like costs the coordinator and each worker, beside one plain PostgreSQL. */
final class CitusCase {
  /** The gateway, Redis and the coordinator come before the workers in a run's times. */
  private static final int FIRST_WORKER = 3;

  private static final int BATCH_CONNECTIONS = 16;

  private static final int POPULAR_POSTS = 100;

  private CitusCase() {}

  static void measure(CaseRunner runner) {
    if (!TestCitus.isInstalled()) {
      throw new BenchException("The local PostgreSQL lacks the extension citus.");
    }
    for (int workers : List.of(0, 1, 2, 4)) {
      try (var tallygate = MeasuredGateway.startOnCitus(runner, Workload.SPREAD, workers)) {
        var sender = new LikeSender(tallygate.client());
        report(runner, new Contender("Workers: " + workers + ", like-spread", tallygate::run));
        report(
            runner,
            new Contender(
                "Workers: " + workers + ", batches",
                length ->
                    tallygate.measure(
                        () ->
                            sender.send(
                                BATCH_CONNECTIONS,
                                length,
                                connection ->
                                    sender.likeInBatch(
                                        "popular-"
                                            + ThreadLocalRandom.current()
                                                .nextInt(POPULAR_POSTS))))));
      }
    }
  }

  private static void report(CaseRunner runner, Contender likes) {
    runner.warmUp(likes);
    List<TimedRun> runs = runner.alternate(List.of(likes)).get(0);
    TimedRun median =
        Ordering.natural().onResultOf(TimedRun::rate).sortedCopy(runs).get(runs.size() / 2);
    List<Double> cpu = median.cpuMicrosPerRequest();
    runner.note(
        "%s: %,.0f/s; CPU microseconds/like: gateway %.1f, Redis %.1f, coordinator %.1f, workers %s",
        likes.name(),
        median.rate(),
        cpu.get(0),
        cpu.get(1),
        cpu.get(2),
        cpu.stream().skip(FIRST_WORKER).map("%.1f"::formatted).toList());
    likes.checkFailures(runs);
  }
}
