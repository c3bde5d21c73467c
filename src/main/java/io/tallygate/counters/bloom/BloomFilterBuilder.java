package io.tallygate.counters.bloom;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.math.LongMath;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.BloomFilter;
import io.tallygate.counters.cache.BloomFilterClient;
import io.tallygate.counters.cache.BloomFilterClient.Build;
import io.tallygate.counters.cache.CacheScanner;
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
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker that builds a sieve wherever lookups come to cost more than reading all of a large
 * target's members once. It builds one at a time. A build that fails only leaves the lookups as
 * they were.
 */
public final class BloomFilterBuilder extends VerticleBase {
  private static final Logger log = LoggerFactory.getLogger(BloomFilterBuilder.class);

  /** Leaves room to grow. A sieve that is outgrown causes lookups, and so gets a successor. */
  private static final int WORDS_PER_ROW = 12;

  private static final int MAX_SCALE = 22;
  private static final int MAX_ROWS = 2 << MAX_SCALE;
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(30);

  private final BloomFilterClient filters;
  private final CacheScanner scanner;
  private final MemberScanner members;
  private final AtomicBoolean building = new AtomicBoolean();
  private final Map<Target, BloomFilterBreakEven> demands =
      Caffeine.newBuilder()
          .maximumSize(1000)
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .<Target, BloomFilterBreakEven>build()
          .asMap();

  public BloomFilterBuilder(RedisTopology topology, RedisSettings settings, Database database) {
    this.filters = new BloomFilterClient(topology, settings);
    this.scanner = new CacheScanner(topology);
    this.members = new MemberScanner(database);
  }

  /** Notes lookups that a sieve might have spared. Safe from any thread. */
  public void noteLookups(Target target, int lookups) {
    BloomFilterBreakEven demand =
        demands.computeIfAbsent(target, first -> new BloomFilterBreakEven());
    if (demand.add(lookups) && building.compareAndSet(false, true)) {
      context.runOnContext(
          ignored ->
              consider(target, demand)
                  .onFailure(
                      cause -> log.debug("A sieve was not built: {}", OutageLog.describe(cause)))
                  .onComplete(ended -> building.set(false)));
    }
  }

  private Future<?> consider(Target target, BloomFilterBreakEven demand) {
    long lookups = demand.take();
    return members
        .count(target, MAX_ROWS)
        .compose(
            rows -> {
              if (!demand.pays(lookups, rows) || rows >= MAX_ROWS) {
                return succeededFuture();
              }
              long words = WORDS_PER_ROW * (rows + BloomFilterBreakEven.FEWEST_LOOKUPS);
              int scale = Math.min(MAX_SCALE, LongMath.log2(words, RoundingMode.CEILING));
              return build(
                  new Build(
                      target.partitionAmong(scanner.partitions()),
                      target,
                      scale,
                      ThreadLocalRandom.current().nextInt() | 1));
            });
  }

  private Future<Boolean> build(Build build) {
    return filters
        .begin(build)
        .compose(
            begun ->
                !begun.isValid()
                    ? succeededFuture(false)
                    : stored(build.partition(), begun)
                        .compose(
                            stored -> members.fill(build.target(), new BloomFilter(build.scale())))
                        .compose(filled -> filters.finish(build, filled)));
  }

  /** What came before the beginning reaches the sieve through PostgreSQL, so it must be there. */
  private Future<?> stored(Partition partition, Watermarks begun) {
    Supplier<Future<Watermarks>> look =
        () -> scanner.watermarks(partition).expecting(now -> now.epoch() == begun.epoch());
    return Polling.until(vertx, DRAIN_LIMIT, () -> look.get().map(now -> now.hasStoredAllOf(begun)))
        .expecting(Boolean::booleanValue);
  }
}
