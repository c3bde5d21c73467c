package io.tallygate.bench;

import java.time.Duration;
import java.util.List;

/** Measures the latency of likes of one post, sent at half of Webdis's top rate. */
final class LatencyCase {
  private LatencyCase() {}

  static void measure(CaseRunner runner) {
    int rate = (int) (topRate(runner) / 2);
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT);
        var webdis = Webdis.start(runner, Workload.HOT)) {
      var generator = new FixedRateGenerator(rate, runner.wrk().connections());
      var ours = new Contender("Tallygate", length -> tallygate.run(length, generator));
      var both = List.of(new Contender("Webdis", length -> webdis.run(length, generator)), ours);
      runner.warmUp(new Contender("Tallygate", tallygate::run));
      both.forEach(each -> each.run(Duration.ofSeconds(1)));
      var runs = runner.alternate(both);
      for (int i = 0; i < both.size(); i++) {
        runner.note(
            "%-11s at %,d/s: p50 %s ms, p99 %s ms",
            both.get(i).name(),
            rate,
            Report.spread(runs.get(i), run -> run.answers().p50Micros() / 1e3),
            Report.spread(runs.get(i), run -> run.answers().p99Micros() / 1e3));
        both.get(i).checkFailures(runs.get(i));
      }
    }
  }

  /**
   * Uses a separate Webdis, because Webdis may deliver replies that wrk did not wait for to later
   * connections.
   */
  private static double topRate(CaseRunner runner) {
    try (var webdis = Webdis.start(runner, Workload.HOT)) {
      return webdis.run(runner.length()).rate();
    }
  }
}
