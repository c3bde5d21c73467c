package io.tallygate.api.ratelimit;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.MsgPack;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One event loop's way to spend one limit's allowances: in Redis, a batch at a time, if it can. */
final class RedisTokenBuckets {
  static final LuaScript SPEND = LuaScript.load("api/ratelimit/acquire_tokens");
  private static final Batcher.Limits BOUNDS = new Batcher.Limits(1000, 20_000);

  private final LocalTokenBuckets limit;
  private final List<Batcher<AcquireRequest, Grant>> partitions = new ArrayList<>();

  private record AcquireRequest(String holder, int writes) {}

  RedisTokenBuckets(Context context, LocalTokenBuckets limit, RedisClient redis) {
    this.limit = limit;
    for (Partition partition : redis.partitions()) {
      partitions.add(
          new Batcher<>(
              context, BOUNDS, request -> 1, requests -> send(redis, partition, requests)));
    }
  }

  /** Never fails. A negative number gives writes back. */
  Future<Grant> tryAcquire(String holder, int writes) {
    if (limit.size() == 0) {
      return succeededFuture(new Grant(writes, Duration.ZERO));
    }
    return partitions.isEmpty()
        ? succeededFuture(limit.tryAcquire(holder, writes))
        : placeOf(holder, partitions)
            .submit(new AcquireRequest(holder, writes))
            .otherwise(unavailable -> limit.tryAcquire(holder, writes));
  }

  static <T> T placeOf(String holder, List<T> partitions) {
    return partitions.get(Math.floorMod(holder.hashCode(), partitions.size()));
  }

  static String prefix(Partition partition, String limit) {
    return partition.key("limit:" + limit + ":");
  }

  private Future<List<Grant>> send(
      RedisClient redis, Partition partition, List<AcquireRequest> requests) {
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
    return redis
        .run(
            partition,
            SPEND.with(
                keys, limit.size(), limit.period().toMillis(), wanted, System.currentTimeMillis()))
        .map(shortfalls -> grants(requests, shortfalls));
  }

  private static List<Grant> grants(List<AcquireRequest> requests, Response shortfalls) {
    var grants = new ArrayList<Grant>(requests.size());
    requests.forEach(request -> grants.add(new Grant(request.writes(), Duration.ZERO)));
    for (int at = 0; at < shortfalls.size(); at += 3) {
      var untilMore = Duration.ofMillis(shortfalls.get(at + 2).toLong());
      grants.set(
          shortfalls.get(at).toInteger() - 1,
          new Grant(shortfalls.get(at + 1).toInteger(), untilMore));
    }
    return grants;
  }
}
