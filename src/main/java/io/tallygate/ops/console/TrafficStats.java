package io.tallygate.ops.console;

import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.CountAtBucket;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import io.tallygate.platform.metrics.RouteMeter;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * This gateway's public requests since it started. The console charts the differences.
 *
 * @param process tells the console when totals come from another gateway, or after a restart
 */
record TrafficStats(
    UUID process,
    long clockMillis,
    long failed,
    long reads,
    long refused,
    long writes,
    List<Bucket> latency) {
  private static final UUID PROCESS = UUID.randomUUID();

  /** How many requests took at most so many milliseconds. */
  record Bucket(double millis, long within) {}

  static TrafficStats now() {
    var requests = new HashMap<String, Long>();
    var within = new TreeMap<Double, Long>();
    for (Timer timer : RouteMeter.timers()) {
      if (tag(timer, "listener").equals("public")
          || tag(timer, "route").endsWith(ConsoleRoutes.TRY)) {
        HistogramSnapshot snapshot = timer.takeSnapshot();
        requests.merge(outcome(timer), snapshot.count(), Long::sum);
        for (CountAtBucket bucket : snapshot.histogramCounts()) {
          within.merge(bucket.bucket(TimeUnit.MILLISECONDS), (long) bucket.count(), Long::sum);
        }
      }
    }
    return new TrafficStats(
        PROCESS,
        TimeUnit.NANOSECONDS.toMillis(System.nanoTime()),
        requests.getOrDefault("failed", 0L),
        requests.getOrDefault("reads", 0L),
        requests.getOrDefault("refused", 0L),
        requests.getOrDefault("writes", 0L),
        within.entrySet().stream().map(e -> new Bucket(e.getKey(), e.getValue())).toList());
  }

  private static String outcome(Timer timer) {
    int status = Integer.parseInt(tag(timer, "status"));
    if (status >= 400) {
      return status >= 500 ? "failed" : "refused";
    }
    return tag(timer, "route").matches("(PUT|POST|PATCH|DELETE) .*") ? "writes" : "reads";
  }

  private static String tag(Timer timer, String name) {
    return Objects.requireNonNull(timer.getId().getTag(name));
  }
}
