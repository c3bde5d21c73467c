package io.tallygate.ops.console;

import com.fasterxml.jackson.core.JsonGenerator;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.CountAtBucket;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.metrics.RouteMeter;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** This gateway's public requests since its start. The console charts the differences. */
final class TrafficStats implements JsonWriter {
  /** Tells the console that totals are from another gateway, or from after a restart. */
  private static final UUID PROCESS = UUID.randomUUID();

  private final Map<String, Long> requests =
      new TreeMap<>(Map.of("reads", 0L, "writes", 0L, "refused", 0L, "failed", 0L));

  /** How many took at most so many milliseconds. */
  private final Map<Double, Long> within = new TreeMap<>();

  private TrafficStats() {}

  static TrafficStats now() {
    var traffic = new TrafficStats();
    RouteMeter.timers().stream().filter(TrafficStats::isShown).forEach(traffic::add);
    return traffic;
  }

  private static boolean isShown(Timer timer) {
    return tag(timer, "listener").equals("public")
        || tag(timer, "route").endsWith(ConsoleRoutes.TRY);
  }

  private void add(Timer timer) {
    HistogramSnapshot snapshot = timer.takeSnapshot();
    requests.merge(outcome(timer), snapshot.count(), Long::sum);
    for (CountAtBucket bucket : snapshot.histogramCounts()) {
      within.merge(bucket.bucket(TimeUnit.MILLISECONDS), (long) bucket.count(), Long::sum);
    }
  }

  private static String outcome(Timer timer) {
    int status = Integer.parseInt(tag(timer, "status"));
    if (status >= 400) {
      return status >= 500 ? "failed" : "refused";
    }
    return tag(timer, "route").matches("(PUT|POST|DELETE) .*") ? "writes" : "reads";
  }

  private static String tag(Timer timer, String name) {
    return Objects.requireNonNull(timer.getId().getTag(name));
  }

  @Override
  public void writeTo(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("process", PROCESS.toString());
    json.writeNumberField("clockMillis", TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    for (var total : requests.entrySet()) {
      json.writeNumberField(total.getKey(), total.getValue());
    }
    json.writeArrayFieldStart("latency");
    for (var bucket : within.entrySet()) {
      json.writeStartObject();
      json.writeNumberField("millis", bucket.getKey());
      json.writeNumberField("within", bucket.getValue());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
