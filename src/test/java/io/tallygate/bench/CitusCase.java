package io.tallygate.bench;

import com.google.common.collect.Ordering;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.TestCitus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Measures what a like costs the coordinator and each worker, beside one plain PostgreSQL. */
final class CitusCase {
  /** The gateway, Redis and the coordinator come before the workers in a run's times. */
  private static final int FIRST_WORKER = 3;

  private static final int BATCH_CONNECTIONS = 16;

  private static final int POPULAR_POSTS = 100;

  /** So many that nearly every like has to load its post. */
  private static final int COLD_POSTS = 100_000_000;

  private CitusCase() {}

  static void measure(CaseRunner runner) {
    if (!TestCitus.isInstalled()) {
      throw new BenchException("The local PostgreSQL lacks the extension citus.");
    }
    for (int workers : List.of(0, 1, 2, 4)) {
      try (var tallygate = MeasuredGateway.startOnCitus(runner, Workload.SPREAD, workers)) {
        var sender = new LikeSender(tallygate.client());
        report(runner, new Contender("Workers: " + workers + ", like-spread", tallygate::run));
        for (int posts : List.of(POPULAR_POSTS, COLD_POSTS)) {
          String name = "Workers: %d, batches on %,d posts".formatted(workers, posts);
          report(
              runner,
              new Contender(
                  name, length -> tallygate.measure(() -> likeAny(posts, sender, length))));
        }
      }
    }
  }

  /** Each like of a batch goes to a random post. */
  private static ResponseStats likeAny(int posts, LikeSender sender, Duration length) {
    Supplier<String> any = () -> posts + "-" + ThreadLocalRandom.current().nextInt(posts);
    return sender.send(BATCH_CONNECTIONS, length, connection -> sender.likeInBatch(any));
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
