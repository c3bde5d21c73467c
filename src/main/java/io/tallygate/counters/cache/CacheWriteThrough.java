package io.tallygate.counters.cache;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.platform.MsgPack;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Shows the cache counts that PostgreSQL has decided. Confined to one context. */
public final class CacheWriteThrough {
  private static final LuaScript POST = LuaScript.load("counters/cache/write_through");

  private final RedisClient redis;

  public CacheWriteThrough(RedisTopology topology) {
    this.redis = topology.newClient(List.of());
  }

  /** Never fails: where Redis is away, the repair markers of these targets do the same later. */
  public Future<?> write(Map<Target, List<Count>> counts) {
    if (redis.partitions().isEmpty()) {
      return succeededFuture();
    }
    List<Partition> partitions = redis.partitions();
    var posted = new ArrayList<Future<?>>();
    counts.keySet().stream()
        .collect(Collectors.groupingBy(target -> target.partitionAmong(partitions)))
        .forEach((partition, targets) -> posted.add(write(partition, targets, counts)));
    return Future.join(posted).otherwiseEmpty();
  }

  private Future<?> write(
      Partition partition, List<Target> targets, Map<Target, List<Count>> counts) {
    byte[] packed =
        MsgPack.pack(
            out -> {
              out.packArrayHeader(targets.size());
              for (Target target : targets) {
                TargetHeader.writeCounts(out, requireNonNull(counts.get(target)));
              }
            });
    return redis.run(partition, POST.with(RedisKeys.of(partition, targets), packed));
  }
}
