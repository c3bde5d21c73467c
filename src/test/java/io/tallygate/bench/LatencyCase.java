package io.tallygate.bench;

import java.time.Duration;
import java.util.List;

/** Likes of one post at half of Webdis's top rate. */
final class LatencyCase {
  private LatencyCase() {}

  static void measure(Rig rig) {
    int rate = (int) (topRate(rig) / 2);
    try (var tallygate = Tallygate.start(rig, Workload.HOT);
        var webdis = Webdis.start(rig, Workload.HOT)) {
      var generator = new FixedRate(rate, rig.wrk().connections());
      var ours = new Contender("Tallygate", length -> tallygate.run(length, generator));
      var both = List.of(new Contender("Webdis", length -> webdis.run(length, generator)), ours);
      rig.warmUp(new Contender("Tallygate", tallygate::run));
      both.forEach(each -> each.run(Duration.ofSeconds(1)));
      var runs = rig.alternate(both);
      for (int i = 0; i < both.size(); i++) {
        rig.note(
            "%-11s at %,d/s: p50 %s ms, p99 %s ms",
            both.get(i).name(),
            rate,
            Report.spread(runs.get(i), run -> run.answers().p50Micros() / 1e3),
            Report.spread(runs.get(i), run -> run.answers().p99Micros() / 1e3));
        both.get(i).checkFailures(runs.get(i));
      }
    }
  }

  /** On a Webdis of its own, which may pass replies that wrk left behind to later connections. */
  private static double topRate(Rig rig) {
    try (var webdis = Webdis.start(rig, Workload.HOT)) {
      return webdis.run(rig.length()).rate();
    }
  }
}
