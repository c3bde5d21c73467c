package io.tallygate.cache;

import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.List;

/** Begins and finishes sieves in Redis. Confined to one context. */
public final class Sieves {
  private static final Script BEGIN = Script.load("begin_sieve");
  private static final Script FINISH = Script.load("finish_sieve");
  private static final Duration BUILD_LIMIT = Duration.ofMinutes(2);

  private final RedisClient redis;
  private final long ttlMillis;

  public Sieves(Topology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of());
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  /** One attempt at a sieve, under a name that no other attempt has. */
  public record Build(Partition partition, Target target, int scale, int name) {}

  /** Returns the mark at the beginning, which is untrusted if no such sieve is needed. */
  public Future<Mark> begin(Build build) {
    return run(build, BEGIN, build.scale(), build.name(), BUILD_LIMIT.toMillis()).map(Mark::of);
  }

  /** The sieve must have been filled after everything up to the beginning was stored. */
  public Future<Boolean> finish(Build build, Sieve filled) {
    return run(build, FINISH, build.name(), filled.bytes(), ttlMillis).map(Response::toBoolean);
  }

  private Future<Response> run(Build build, Script script, Object... arguments) {
    List<String> keys = Keys.of(build.partition(), List.of(build.target()));
    return redis.runUnguarded(build.partition(), script.with(keys, arguments));
  }
}
