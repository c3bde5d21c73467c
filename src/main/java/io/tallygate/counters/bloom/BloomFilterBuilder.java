package io.tallygate.counters.bloom;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.math.IntMath;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.bloom.BloomFilterRowScanner.RowLimit;
import io.tallygate.counters.cache.BloomFilterClient;
import io.tallygate.counters.cache.BloomFilterClient.Build;
import io.tallygate.counters.cache.BloomFilterClient.Plan;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.model.Target;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds a Bloom filter for each partial target whose lookups have cost as much as reading all its
 * members once. It builds many in one round, because an empty Redis needs thousands at once. If a
 * build fails, the lookups simply go on.
 */
public final class BloomFilterBuilder extends VerticleBase {
  static final int MAX_SCALE = 22;

  private static final Logger log = LoggerFactory.getLogger(BloomFilterBuilder.class);

  /** An outgrown filter causes lookups again, and so gets replaced. */
  private static final int WORDS_PER_ROW = 2;

  private static final int MIN_SCALE = 7;
  private static final int MAX_TRACKED_TARGETS = 50_000;
  private static final int TARGETS_PER_ROUND = 500;
  private static final int ROWS_PER_ROUND = 500_000;

  /** Bounds the rows and the filters in memory, unless a single filter is larger. */
  private static final int WORDS_PER_SCAN = 1 << 16;

  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(30);

  private final BloomFilterClient filters;
  private final CacheInspector inspector;
  private final BloomFilterRowScanner members;
  private final Map<Target, BloomFilterBreakEven> breakEvens =
      Caffeine.newBuilder()
          .maximumSize(MAX_TRACKED_TARGETS)
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .<Target, BloomFilterBreakEven>build()
          .asMap();
  private final Map<Target, BloomFilterBreakEven> due = new ConcurrentHashMap<>();
  private final AtomicBoolean building = new AtomicBoolean();

  public BloomFilterBuilder(RedisTopology topology, RedisSettings settings, Database database) {
    this.filters = new BloomFilterClient(topology, settings);
    this.inspector = new CacheInspector(topology);
    this.members = new BloomFilterRowScanner(database);
  }

  /** Counts lookups that a Bloom filter might have saved. Safe from any thread. */
  public void noteLookups(Target target, int lookups) {
    var breakEven = breakEvens.computeIfAbsent(target, first -> new BloomFilterBreakEven());
    if (breakEven.add(lookups) && due.size() < MAX_TRACKED_TARGETS) {
      due.put(target, breakEven);
      startRound();
    }
  }

  private void startRound() {
    if (!due.isEmpty() && building.compareAndSet(false, true)) {
      context.runOnContext(
          ignored ->
              succeededFuture()
                  .compose(started -> plan())
                  .compose(this::buildAll)
                  .onFailure(BloomFilterBuilder::logFailure)
                  .onComplete(
                      ended -> {
                        building.set(false);
                        startRound();
                      }));
    }
  }

  /**
   * Counts the rows of some targets that are due, and plans a filter for those that are paid for.
   */
  private Future<List<Plan>> plan() {
    var taken = new ArrayList<BloomFilterBreakEven>();
    var limits = new ArrayList<RowLimit>();
    long rows = 0;
    for (var each = due.entrySet().iterator();
        each.hasNext() && limits.size() < TARGETS_PER_ROUND && rows < ROWS_PER_ROUND; ) {
      var next = each.next();
      each.remove();
      var limit = new RowLimit(next.getKey(), next.getValue().takeRowLimit());
      taken.add(next.getValue());
      limits.add(limit);
      rows += limit.rows();
    }
    return members
        .count(limits)
        .map(
            counts -> {
              var plans = new ArrayList<Plan>();
              for (int i = 0; i < counts.size(); i++) {
                if (counts.get(i) < limits.get(i).rows()) {
                  int capacity = taken.get(i).capacityFor(counts.get(i));
                  plans.add(new Plan(limits.get(i).target(), scaleFor(capacity)));
                }
              }
              plans.sort(Comparator.comparingInt(Plan::scale));
              return plans;
            });
  }

  private static int scaleFor(int rows) {
    int scale = IntMath.log2(1 + WORDS_PER_ROW * rows, RoundingMode.CEILING);
    return Math.max(MIN_SCALE, Math.min(MAX_SCALE, scale));
  }

  /** The partitions wait for their drains together, but only one scan runs at a time. */
  private Future<?> buildAll(List<Plan> plans) {
    List<Partition> partitions = inspector.partitions();
    var byPartition = new Groups<>(plans, plan -> plan.target().partitionAmong(partitions));
    Future<?> finished = succeededFuture();
    for (Future<Build> build : byPartition.map(this::begin)) {
      finished = finished.transform(earlier -> build).compose(begun -> finish(begun, 0));
    }
    return finished;
  }

  /** Members from before the build began are read from PostgreSQL, so it waits for the drain. */
  private Future<Build> begin(Partition partition, List<Plan> plans) {
    return filters
        .begin(partition, plans)
        .compose(
            build ->
                Polling.until(vertx, DRAIN_TIMEOUT, () -> isStored(build))
                    .expecting(Boolean::booleanValue)
                    .map(build));
  }

  private Future<Boolean> isStored(Build build) {
    return build.plans().isEmpty()
        ? succeededFuture(true)
        : inspector
            .watermarks(build.partition())
            .expecting(now -> now.epoch() == build.begunAt().epoch())
            .map(now -> now.hasStoredAllOf(build.begunAt()));
  }

  /** Fills and finishes the build's filters from this position on, a few at a time. */
  private Future<?> finish(Build build, int from) {
    int to = from;
    for (long words = 0; to < build.plans().size() && words < WORDS_PER_SCAN; to++) {
      words += 1L << build.plans().get(to).scale();
    }
    List<Plan> plans = build.plans().subList(from, to);
    return plans.isEmpty()
        ? succeededFuture()
        : members
            .fill(plans)
            .compose(filled -> filters.finish(build, plans, filled))
            .onSuccess(finished -> plans.forEach(this::noteBuilt))
            .onFailure(BloomFilterBuilder::logFailure)
            .transform(ended -> finish(build, from + plans.size()).mapEmpty());
  }

  private void noteBuilt(Plan plan) {
    due.remove(plan.target());
    Optional.ofNullable(breakEvens.get(plan.target())).ifPresent(BloomFilterBreakEven::built);
  }

  private static void logFailure(Throwable cause) {
    log.debug("Bloom filters were not built: {}", OutageLog.describe(cause));
  }
}
