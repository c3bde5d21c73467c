package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import java.util.Locale;

/**
 * Compares the rate of likes on the same posts with few and with ten times as many likes stored,
 * and a Redis of bounded size.
 */
final class GrowthCase {
  private static final int REDIS_MEGABYTES = 128;
  private static final int LEAST_REDIS_MEGABYTES = 16;

  private GrowthCase() {}

  static void measure(CaseRunner runner) {
    int few = runner.scaled(2_000_000);
    int many = runner.scaled(20_000_000);
    try (var small = start(runner, few);
        var large = start(runner, many)) {
      var baseline = new Contender(String.format(Locale.ROOT, "%,d", few), small::run);
      var subject = new Contender(String.format(Locale.ROOT, "%,d", many), large::run);
      runner.warmUp(baseline, subject);
      runner.compare(baseline, subject);
      noteSizes(runner, small, few);
      noteSizes(runner, large, many);
    }
  }

  private static MeasuredGateway start(CaseRunner runner, int likes) {
    var redis =
        RedisNodes.single(
            "maxmemory " + redisMegabytes(runner) + "mb", "maxmemory-policy volatile-lru");
    var tallygate = MeasuredGateway.start(runner, Workload.SPREAD, MeasuredGateway.CONFIG, redis);
    var clock = Stopwatch.createStarted();
    tallygate.seed(likes, runner.scaled(Workload.SPREAD.targets()), 0);
    runner.note("seeded %,d likes in %d s", likes, clock.elapsed().toSeconds());
    return tallygate;
  }

  private static int redisMegabytes(CaseRunner runner) {
    return Math.max(LEAST_REDIS_MEGABYTES, runner.scaled(REDIS_MEGABYTES));
  }

  private static void noteSizes(CaseRunner runner, MeasuredGateway tallygate, int seeded) {
    long likes = tallygate.storedLikes();
    var redis = tallygate.redis();
    double cached = redis.info("used_memory");
    runner.note(
        "%,d likes at the end; bytes a like: PostgreSQL %d, Redis %.1f (%.1f a like of the load)",
        likes,
        tallygate.postgres().sql().number(MeasuredGateway.REACTION_BYTES) / likes,
        cached / likes,
        cached / (likes - seeded));
    runner.note(
        "Redis's peak: %d of %d MiB, %,d keys evicted",
        redis.info("used_memory_peak") >> 20, redisMegabytes(runner), redis.info("evicted_keys"));
  }
}
