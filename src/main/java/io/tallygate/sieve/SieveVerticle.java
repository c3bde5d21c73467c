package io.tallygate.sieve;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.tallygate.cache.Mark;
import io.tallygate.cache.Sieve;
import io.tallygate.cache.Sieves;
import io.tallygate.cache.Sieves.Build;
import io.tallygate.model.Target;
import io.tallygate.postgres.Database;
import io.tallygate.redis.Partition;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.support.Deadline;
import io.tallygate.support.Outage;
import io.tallygate.support.Unavailable;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker that gives a sieve to each large target whose lookups come to cost more than reading
 * all its members once. It builds one at a time. A build that fails only leaves the lookups as they
 * were.
 */
public final class SieveVerticle extends VerticleBase {
  private static final Logger log = LoggerFactory.getLogger(SieveVerticle.class);
  private static final int FEWEST_LOOKUPS = 4000;

  /** One lookup costs about as much as reading this many members in a row. */
  private static final int MEMBERS_PER_LOOKUP = 20;

  /** Leaves room to grow. A sieve that is outgrown causes lookups, and so gets a successor. */
  private static final int WORDS_PER_MEMBER = 16;

  private static final int MAX_WORDS = 4 << 20;
  private static final int MAX_MEMBERS = 2 * MAX_WORDS;
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);
  private static final int MAX_LOOKS = 600;

  private final Sieves sieves;
  private final Census census;
  private final AtomicBoolean building = new AtomicBoolean();
  private final Map<Target, Demand> demands =
      Caffeine.newBuilder()
          .maximumSize(1000)
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .<Target, Demand>build()
          .asMap();

  /** A target's lookups since it was last considered, and how many make it worth another look. */
  private static final class Demand {
    final AtomicLong lookups = new AtomicLong();
    volatile long enough = FEWEST_LOOKUPS;
  }

  public SieveVerticle(Topology topology, RedisSettings settings, Database database) {
    this.sieves = new Sieves(topology, settings);
    this.census = new Census(database);
  }

  /** Notes that members of a cached target had to be looked up. Safe from any thread. */
  public void noteLookups(Partition partition, Target target, int members) {
    Demand demand = demands.computeIfAbsent(target, first -> new Demand());
    if (demand.lookups.addAndGet(members) >= demand.enough && building.compareAndSet(false, true)) {
      context.runOnContext(
          ignored ->
              consider(partition, target, demand)
                  .onFailure(
                      cause -> log.debug("A sieve was not built: {}", Outage.describe(cause)))
                  .onComplete(ended -> building.set(false)));
    }
  }

  private Future<?> consider(Partition partition, Target target, Demand demand) {
    long lookups = demand.lookups.getAndSet(0);
    return census
        .count(target, MAX_MEMBERS)
        .compose(
            members -> {
              demand.enough = Math.max(FEWEST_LOOKUPS, members / MEMBERS_PER_LOOKUP);
              if (lookups < demand.enough || members >= MAX_MEMBERS) {
                return succeededFuture();
              }
              int size = (int) Math.min(MAX_WORDS, WORDS_PER_MEMBER * (members + FEWEST_LOOKUPS));
              return build(
                  new Build(partition, target, size, ThreadLocalRandom.current().nextInt() | 1));
            });
  }

  private Future<Boolean> build(Build build) {
    return sieves
        .begin(build)
        .compose(
            begun ->
                !begun.trusted()
                    ? succeededFuture(false)
                    : stored(build.partition(), begun, MAX_LOOKS)
                        .compose(stored -> census.fill(build.target(), new Sieve(build.size())))
                        .compose(members -> sieves.finish(build, members)));
  }

  /**
   * Members from before the beginning reach the sieve through PostgreSQL, so they must be there.
   */
  private Future<Void> stored(Partition partition, Mark begun, int looks) {
    return sieves
        .mark(partition)
        .compose(
            now -> {
              if (now.epoch() != begun.epoch() || looks == 0) {
                return failedFuture(new Unavailable("the drain did not catch up"));
              }
              return now.stored() >= begun.last()
                  ? succeededFuture()
                  : Deadline.after(vertx, LOOK_INTERVAL)
                      .compose(waited -> stored(partition, begun, looks - 1));
            });
  }
}
