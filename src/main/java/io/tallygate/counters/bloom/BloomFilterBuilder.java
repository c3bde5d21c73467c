package io.tallygate.counters.bloom;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.math.LongMath;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.BloomFilter;
import io.tallygate.counters.cache.BloomFilterClient;
import io.tallygate.counters.cache.BloomFilterClient.Build;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.model.Target;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Polling;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Builds a Bloom filter for each large target whose lookups cost more than reading all its members
 * once. It builds one at a time. If a build fails, the lookups simply go on.
 */
public final class BloomFilterBuilder extends VerticleBase {
  private static final Logger log = LoggerFactory.getLogger(BloomFilterBuilder.class);

  /** Leaves room to grow. An outgrown filter causes lookups again, and so gets replaced. */
  private static final int WORDS_PER_ROW = 12;

  private static final int MAX_SCALE = 22;
  private static final int MAX_ROWS = 2 << MAX_SCALE;
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(30);

  private final BloomFilterClient filters;
  private final CacheInspector inspector;
  private final BloomFilterRowScanner members;
  private final AtomicBoolean building = new AtomicBoolean();
  private final Map<Target, BloomFilterBreakEven> breakEvens =
      Caffeine.newBuilder()
          .maximumSize(1000)
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .<Target, BloomFilterBreakEven>build()
          .asMap();

  public BloomFilterBuilder(RedisTopology topology, RedisSettings settings, Database database) {
    this.filters = new BloomFilterClient(topology, settings);
    this.inspector = new CacheInspector(topology);
    this.members = new BloomFilterRowScanner(database);
  }

  /** Counts lookups that a Bloom filter might have saved. Safe from any thread. */
  public void noteLookups(Target target, int lookups) {
    var breakEven = breakEvens.computeIfAbsent(target, first -> new BloomFilterBreakEven());
    if (breakEven.add(lookups) && building.compareAndSet(false, true)) {
      context.runOnContext(ignored -> buildIfWorthwhile(target, breakEven));
    }
  }

  private void buildIfWorthwhile(Target target, BloomFilterBreakEven breakEven) {
    long lookups = breakEven.take();
    members
        .count(target, MAX_ROWS)
        .compose(
            rows ->
                breakEven.isWorthBuilding(lookups, rows) && rows < MAX_ROWS
                    ? build(target, rows)
                    : succeededFuture(false))
        .onFailure(
            cause -> log.debug("A Bloom filter was not built: {}", OutageLog.describe(cause)))
        .onComplete(ended -> building.set(false));
  }

  private Future<Boolean> build(Target target, long rows) {
    long words = WORDS_PER_ROW * (rows + BloomFilterBreakEven.MIN_LOOKUPS);
    int scale = Math.min(MAX_SCALE, LongMath.log2(words, RoundingMode.CEILING));
    int nonZeroName = ThreadLocalRandom.current().nextInt() | 1;
    var build =
        new Build(target.partitionAmong(inspector.partitions()), target, scale, nonZeroName);
    return filters
        .begin(build)
        .compose(begun -> begun.isValid() ? fill(build, begun) : succeededFuture(false));
  }

  /** Members from before the build began are read from PostgreSQL, so it waits for the drain. */
  private Future<Boolean> fill(Build build, Watermarks begun) {
    return Polling.until(vertx, DRAIN_TIMEOUT, () -> isStored(build.partition(), begun))
        .expecting(Boolean::booleanValue)
        .compose(stored -> members.fill(build.target(), new BloomFilter(build.scale())))
        .compose(filled -> filters.finish(build, filled));
  }

  private Future<Boolean> isStored(Partition partition, Watermarks begun) {
    return inspector
        .watermarks(partition)
        .expecting(now -> now.epoch() == begun.epoch())
        .map(now -> now.hasStoredAllOf(begun));
  }
}
