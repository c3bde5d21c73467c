package io.tallygate.platform.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the gateway counts as it works. No label holds an id, or any text that a caller chose. */
public final class Meters {
  public static final PrometheusMeterRegistry REGISTRY =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  public static final DistributionSummary CACHE_BATCHES = batches("cache");
  public static final DistributionSummary LOOKUP_BATCHES = batches("lookup");
  public static final DistributionSummary DIRECT_BATCHES = batches("direct");
  private static final DistributionSummary DRAIN_BATCHES = batches("drain");

  public static final Counter CACHE_MISSES =
      Counter.builder("tallygate.cache.misses")
          .description("Reads and writes for which the cache had to ask PostgreSQL")
          .register(REGISTRY);

  public static final Counter MARKER_REPAIRS = repairs("marker");
  public static final Counter RECONCILE_REPAIRS = repairs("reconcile");

  private static final Map<String, Counter> REFUSALS = new ConcurrentHashMap<>();

  private Meters() {}

  /** Makes the series that alerts need to see at zero. The first call blocks, to load classes. */
  public static void prepare() {
    refusals("unavailable");
    refusals("internal_error");
  }

  /** {@code code} is a problem's, and so one of a fixed set. */
  public static Counter refusals(String code) {
    return REFUSALS.computeIfAbsent(
        code,
        first ->
            Counter.builder("tallygate.refusals")
                .description("Problems that were sent, as replies or inside batches and feeds")
                .tag("code", code)
                .register(REGISTRY));
  }

  /** Notes a round of the drain. An idle one is no batch. */
  public static void drained(int changes) {
    if (changes > 0) {
      DRAIN_BATCHES.record(changes);
    }
  }

  private static DistributionSummary batches(String path) {
    return DistributionSummary.builder("tallygate.batch.size")
        .description("Reads and writes in one call to a store")
        .tag("path", path)
        .serviceLevelObjectives(1, 4, 16, 64, 256, 1024, 4096)
        .register(REGISTRY);
  }

  private static Counter repairs(String source) {
    return Counter.builder("tallygate.repairs")
        .description("Cached targets and stored counts that were brought back in line")
        .tag("source", source)
        .register(REGISTRY);
  }
}
