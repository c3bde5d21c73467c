package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import java.util.Locale;

/** Likes spread over the same posts, with ten times as many stored, and a Redis of bounded size. */
final class GrowthCase {
  private static final int REDIS_MEGABYTES = 128;
  private static final int LEAST_REDIS_MEGABYTES = 16;

  private GrowthCase() {}

  static void measure(Rig rig) {
    int few = rig.scaled(2_000_000);
    int many = rig.scaled(20_000_000);
    try (var small = start(rig, few);
        var large = start(rig, many)) {
      var baseline = new Contender(String.format(Locale.ROOT, "%,d", few), small::run);
      var subject = new Contender(String.format(Locale.ROOT, "%,d", many), large::run);
      rig.warmUp(baseline, subject);
      rig.compare(baseline, subject);
      noteSizes(rig, small, few);
      noteSizes(rig, large, many);
    }
  }

  private static Tallygate start(Rig rig, int likes) {
    var redis =
        RedisNodes.single(
            "maxmemory " + redisMegabytes(rig) + "mb", "maxmemory-policy volatile-lru");
    var tallygate = Tallygate.start(rig, Workload.SPREAD, Tallygate.CONFIG, redis);
    var clock = Stopwatch.createStarted();
    tallygate.seed(likes, rig.scaled(Workload.SPREAD.targets()), 0);
    rig.note("seeded %,d likes in %d s", likes, clock.elapsed().toSeconds());
    return tallygate;
  }

  private static int redisMegabytes(Rig rig) {
    return Math.max(LEAST_REDIS_MEGABYTES, rig.scaled(REDIS_MEGABYTES));
  }

  private static void noteSizes(Rig rig, Tallygate tallygate, int seeded) {
    long likes = tallygate.storedTotal();
    var redis = tallygate.redis();
    double cached = redis.info("used_memory");
    rig.note(
        "%,d likes at the end; bytes a like: PostgreSQL %d, Redis %.1f (%.1f a like of the load)",
        likes,
        tallygate.postgres().sql().number(Tallygate.REACTION_BYTES) / likes,
        cached / likes,
        cached / (likes - seeded));
    rig.note(
        "Redis's peak: %d of %d MiB, %,d keys evicted",
        redis.info("used_memory_peak") >> 20, redisMegabytes(rig), redis.info("evicted_keys"));
  }
}
