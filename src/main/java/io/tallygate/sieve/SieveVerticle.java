package io.tallygate.sieve;

import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.math.LongMath;
import io.tallygate.cache.Mark;
import io.tallygate.cache.Sieve;
import io.tallygate.cache.Sieves;
import io.tallygate.cache.Sieves.Build;
import io.tallygate.cache.Survey;
import io.tallygate.model.Target;
import io.tallygate.postgres.Database;
import io.tallygate.redis.Partition;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.support.Outage;
import io.tallygate.support.Polling;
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
public final class SieveVerticle extends VerticleBase {
  private static final Logger log = LoggerFactory.getLogger(SieveVerticle.class);

  /** Leaves room to grow. A sieve that is outgrown causes lookups, and so gets a successor. */
  private static final int WORDS_PER_ROW = 12;

  private static final int MAX_SCALE = 22;
  private static final int MAX_ROWS = 2 << MAX_SCALE;
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(30);

  private final Sieves sieves;
  private final Survey survey;
  private final Census census;
  private final AtomicBoolean building = new AtomicBoolean();
  private final Map<Target, Demand> demands =
      Caffeine.newBuilder()
          .maximumSize(1000)
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .<Target, Demand>build()
          .asMap();

  public SieveVerticle(Topology topology, RedisSettings settings, Database database) {
    this.sieves = new Sieves(topology, settings);
    this.survey = new Survey(topology);
    this.census = new Census(database);
  }

  /** Notes lookups that a sieve might have spared. Safe from any thread. */
  public void noteLookups(Target target, int lookups) {
    Demand demand = demands.computeIfAbsent(target, first -> new Demand());
    if (demand.add(lookups) && building.compareAndSet(false, true)) {
      context.runOnContext(
          ignored ->
              consider(target, demand)
                  .onFailure(
                      cause -> log.debug("A sieve was not built: {}", Outage.describe(cause)))
                  .onComplete(ended -> building.set(false)));
    }
  }

  private Future<?> consider(Target target, Demand demand) {
    long lookups = demand.take();
    return census
        .count(target, MAX_ROWS)
        .compose(
            rows -> {
              if (!demand.pays(lookups, rows) || rows >= MAX_ROWS) {
                return succeededFuture();
              }
              long words = WORDS_PER_ROW * (rows + Demand.FEWEST_LOOKUPS);
              int scale = Math.min(MAX_SCALE, LongMath.log2(words, RoundingMode.CEILING));
              return build(
                  new Build(
                      target.placeAmong(survey.partitions()),
                      target,
                      scale,
                      ThreadLocalRandom.current().nextInt() | 1));
            });
  }

  private Future<Boolean> build(Build build) {
    return sieves
        .begin(build)
        .compose(
            begun ->
                !begun.trusted()
                    ? succeededFuture(false)
                    : stored(build.partition(), begun)
                        .compose(stored -> census.fill(build.target(), new Sieve(build.scale())))
                        .compose(filled -> sieves.finish(build, filled)));
  }

  /** What came before the beginning reaches the sieve through PostgreSQL, so it must be there. */
  private Future<?> stored(Partition partition, Mark begun) {
    Supplier<Future<Mark>> look =
        () -> survey.mark(partition).expecting(now -> now.epoch() == begun.epoch());
    return Polling.until(vertx, DRAIN_LIMIT, () -> look.get().map(now -> now.hasStoredAllOf(begun)))
        .expecting(Boolean::booleanValue);
  }
}
