package io.tallygate.counters.cache;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.platform.MsgPack;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.Map;

/** Copies counts that PostgreSQL has just decided into the cache. Confined to one context. */
public final class CacheWriteThrough {
  private static final LuaScript SCRIPT = LuaScript.load("counters/cache/write_through");

  private final RedisClient redis;

  public CacheWriteThrough(RedisTopology topology) {
    this.redis = topology.newClient(List.of());
  }

  /** Never fails. If Redis is unavailable, the targets' invalidations update it later. */
  public Future<?> write(Map<Target, List<Count>> counts) {
    List<Partition> partitions = redis.partitions();
    if (partitions.isEmpty()) {
      return succeededFuture();
    }
    var byPartition =
        new Groups<>(List.copyOf(counts.keySet()), target -> target.partitionAmong(partitions));
    return Future.join(byPartition.map((partition, own) -> write(partition, own, counts)))
        .otherwiseEmpty();
  }

  private Future<Response> write(
      Partition partition, List<Target> targets, Map<Target, List<Count>> counts) {
    byte[] packed =
        MsgPack.pack(
            out -> {
              out.packArrayHeader(targets.size());
              for (Target target : targets) {
                TargetHeader.writeCounts(out, requireNonNull(counts.get(target)));
              }
            });
    return redis.run(partition, SCRIPT.with(RedisKeys.of(partition, targets), packed));
  }
}
