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

  /** One attempt at a sieve of {@code size} words, under a name that no other attempt has. */
  public record Build(Partition partition, Target target, int size, int name) {}

  /** Returns the mark at the beginning, which is untrusted if the target needs no such sieve. */
  public Future<Mark> begin(Build build) {
    return mark(
        build.partition(),
        BEGIN.with(keys(build), build.size(), build.name(), BUILD_LIMIT.toMillis()));
  }

  public Future<Mark> mark(Partition partition) {
    return mark(partition, Mark.ask(partition));
  }

  /** The members must have been read after everything up to the beginning was stored. */
  public Future<Boolean> finish(Build build, Sieve members) {

    return redis
        .runUnguarded(
            build.partition(), FINISH.with(keys(build), build.name(), members.bytes(), ttlMillis))
        .map(Response::toBoolean);
  }

  private Future<Mark> mark(Partition partition, Script.Call call) {
    return redis.runUnguarded(partition, call).map(Mark::of);
  }

  private static List<String> keys(Build build) {
    return Keys.of(build.partition(), List.of(build.target()));
  }
}
