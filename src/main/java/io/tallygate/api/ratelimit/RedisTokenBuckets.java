package io.tallygate.api.ratelimit;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.MsgPack;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.PerPartition;
import io.tallygate.platform.redis.RedisClient;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Acquires writes from one limit's buckets in Redis, in batches. Each event loop has its own. */
final class RedisTokenBuckets {
  static final LuaScript ACQUIRE = LuaScript.load("api/ratelimit/acquire_tokens");
  private static final Batcher.Limits BATCH_LIMITS = new Batcher.Limits(1000, 20_000);

  private final LocalTokenBuckets.Limit limit;
  private final LocalTokenBuckets fallback;
  private final RedisClient redis;
  private final PerPartition<Batcher<AcquireRequest, RateLimitGrant>> batchers;

  private record AcquireRequest(String holder, int writes) {}

  RedisTokenBuckets(Context context, LocalTokenBuckets fallback, RedisClient redis) {
    this.limit = fallback.limit();
    this.fallback = fallback;
    this.redis = redis;
    this.batchers =
        new PerPartition<>(
            redis::partitions,
            each -> new Batcher<>(context, BATCH_LIMITS, item -> 1, batch -> send(each, batch)));
  }

  /** Never fails. A negative number gives writes back. */
  Future<RateLimitGrant> tryAcquire(String holder, int writes) {
    if (limit.size() == 0) {
      return succeededFuture(new RateLimitGrant(writes, Duration.ZERO));
    }
    var partitions = batchers.get();
    return partitions.isEmpty()
        ? succeededFuture(fallback.tryAcquire(holder, writes))
        : partitionOf(holder, partitions)
            .submit(new AcquireRequest(holder, writes))
            .otherwise(unavailable -> fallback.tryAcquire(holder, writes));
  }

  static <T> T partitionOf(String holder, List<T> partitions) {
    return partitions.get(Math.floorMod(holder.hashCode(), partitions.size()));
  }

  static String prefix(Partition partition, String limit) {
    return partition.key("limit:" + limit + ":");
  }

  private Future<List<RateLimitGrant>> send(Partition partition, List<AcquireRequest> requests) {
    String prefix = prefix(partition, limit.name());
    var keys = new ArrayList<String>(requests.size());
    byte[] wanted =
        MsgPack.pack(
            out -> {
              out.packArrayHeader(requests.size());
              for (AcquireRequest request : requests) {
                keys.add(prefix + request.holder());
                out.packInt(request.writes());
              }
            });
    long now = System.currentTimeMillis();
    LuaScript.Call call = ACQUIRE.with(keys, limit.size(), limit.period().toMillis(), wanted, now);
    return redis.run(partition, call).map(shortfalls -> grants(requests, shortfalls));
  }

  private static List<RateLimitGrant> grants(List<AcquireRequest> requests, Response shortfalls) {
    var grants = new ArrayList<RateLimitGrant>(requests.size());
    requests.forEach(request -> grants.add(new RateLimitGrant(request.writes(), Duration.ZERO)));
    for (int at = 0; at < shortfalls.size(); at += 3) {
      int index = shortfalls.get(at).toInteger() - 1;
      var untilMore = Duration.ofMillis(shortfalls.get(at + 2).toLong());
      grants.set(index, new RateLimitGrant(shortfalls.get(at + 1).toInteger(), untilMore));
    }
    return grants;
  }
}
