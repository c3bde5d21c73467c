package io.tallygate.counters.cache;

import io.tallygate.config.RedisSettings;
import io.tallygate.model.Target;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.List;

/** Runs the scripts that begin and finish a Bloom filter's build. Confined to one context. */
public final class BloomFilterClient {
  private static final LuaScript BEGIN = LuaScript.load("counters/cache/begin_filter");
  private static final LuaScript FINISH = LuaScript.load("counters/cache/finish_filter");
  private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(2);

  private final RedisClient redis;
  private final long ttlMillis;

  public BloomFilterClient(RedisTopology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of());
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  /** One attempt to build a filter. Its name tells it from other attempts. */
  public record Build(Partition partition, Target target, int scale, int name) {}

  /** Returns the current watermarks, or invalid ones if the target needs no such filter. */
  public Future<Watermarks> begin(Build build) {
    return run(build, BEGIN, build.scale(), build.name(), BUILD_TIMEOUT.toMillis())
        .map(Watermarks::of);
  }

  /** The filter must be filled after PostgreSQL has every change from before {@link #begin}. */
  public Future<Boolean> finish(Build build, BloomFilter filled) {
    return run(build, FINISH, build.name(), filled.bytes(), ttlMillis).map(Response::toBoolean);
  }

  private Future<Response> run(Build build, LuaScript script, Object... arguments) {
    List<String> keys = RedisKeys.of(build.partition(), List.of(build.target()));
    return redis.runBypassingBreaker(build.partition(), script.with(keys, arguments));
  }
}
