package io.tallygate.platform.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The gateway's counters and histograms. No label holds an id, or any text that a caller chose. */
public final class Meters {
  public static final PrometheusMeterRegistry REGISTRY =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  public static final DistributionSummary CACHE_BATCHES = batches("cache");
  public static final DistributionSummary LOOKUP_BATCHES = batches("lookup");
  public static final DistributionSummary DIRECT_BATCHES = batches("direct");
  private static final DistributionSummary DRAIN_BATCHES = batches("drain");

  public static final Counter NEAR_CACHE_HITS =
      Counter.builder("tallygate.near.cache.hits")
          .description("Reads of a target that Redis only had to confirm")
          .register(REGISTRY);

  public static final Counter CACHE_MISSES =
      Counter.builder("tallygate.cache.misses")
          .description("Reads and writes for which the cache had to ask PostgreSQL")
          .register(REGISTRY);

  public static final Counter REPLICA_ANSWERS = replicaReads("answered");
  public static final Counter REPLICA_FALLBACKS = replicaReads("fallback");

  public static final Counter INVALIDATION_REPAIRS = repairs("marker");
  public static final Counter RECONCILE_REPAIRS = repairs("reconcile");

  private static final Map<String, Counter> PROBLEMS = new ConcurrentHashMap<>();

  private static final Map<String, Counter> KEYS = new ConcurrentHashMap<>();

  private Meters() {}

  /** Registers the series that alerts must see at zero. It loads classes, so it blocks. */
  public static void prepare() {
    problems("unavailable");
    problems("internal_error");
  }

  /** Counts the problems with this code. The codes are a fixed set, so they are safe as labels. */
  public static Counter problems(String code) {
    return PROBLEMS.computeIfAbsent(
        code,
        first ->
            Counter.builder("tallygate.refusals")
                .description("Problems that were sent, as replies or inside batches and feeds")
                .tag("code", code)
                .register(REGISTRY));
  }

  /** Counts the requests that came with a key. Its name is from the settings. */
  public static Counter keyRequests(String name) {
    return KEYS.computeIfAbsent(
        name,
        first ->
            Counter.builder("tallygate.key.requests")
                .description("Requests that came with a service's or an admin's key")
                .tag("key", name)
                .register(REGISTRY));
  }

  /** Records the size of a drain batch, unless it was empty. */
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

  private static Counter replicaReads(String result) {
    return Counter.builder("tallygate.replica.reads")
        .description("Reads that were sent to PostgreSQL's replica")
        .tag("result", result)
        .register(REGISTRY);
  }

  private static Counter repairs(String source) {
    return Counter.builder("tallygate.repairs")
        .description("Cached targets and stored counts that were brought back in line")
        .tag("source", source)
        .register(REGISTRY);
  }
}
