package io.tallygate.api.ratelimit;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.MsgPack;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One event loop's way to spend one limit's allowances: in Redis, a batch at a time, if it can. */
final class RedisTokenBuckets {
  static final LuaScript SPEND = LuaScript.load("api/ratelimit/acquire_tokens");
  private static final Batcher.Limits BOUNDS = new Batcher.Limits(1000, 20_000);

  private final LocalTokenBuckets limit;
  private final List<Batcher<AcquireRequest>> partitions = new ArrayList<>();

  private record AcquireRequest(String holder, int writes, Promise<Grant> grant) {}

  /** Without a client, every allowance is this gateway's own. */
  RedisTokenBuckets(Context context, LocalTokenBuckets limit, @Nullable RedisClient redis) {
    this.limit = limit;
    if (redis != null) {
      for (Partition partition : redis.partitions()) {
        partitions.add(
            new Batcher<>(
                context, BOUNDS, request -> 1, requests -> send(redis, partition, requests)));
      }
    }
  }

  /** Never fails. A negative number gives writes back. */
  Future<Grant> tryAcquire(String holder, int writes) {
    if (limit.size() == 0) {
      return succeededFuture(new Grant(writes, Duration.ZERO));
    }
    var request = new AcquireRequest(holder, writes, Promise.promise());
    if (partitions.isEmpty() || !placeOf(holder, partitions).offer(request)) {
      grantLocally(request);
    }
    return request.grant().future();
  }

  static <T> T placeOf(String holder, List<T> partitions) {
    return partitions.get(Math.floorMod(holder.hashCode(), partitions.size()));
  }

  static String prefix(Partition partition, String limit) {
    return partition.key("limit:" + limit + ":");
  }

  private Future<?> send(RedisClient redis, Partition partition, List<AcquireRequest> requests) {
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
        .onSuccess(reply -> grant(requests, reply))
        .onFailure(away -> requests.forEach(this::grantLocally))
        .otherwiseEmpty();
  }

  private static void grant(List<AcquireRequest> requests, Response shortfalls) {
    for (int at = 0; at < shortfalls.size(); at += 3) {
      var untilMore = Duration.ofMillis(shortfalls.get(at + 2).toLong());
      requests
          .get(shortfalls.get(at).toInteger() - 1)
          .grant()
          .complete(new Grant(shortfalls.get(at + 1).toInteger(), untilMore));
    }
    requests.forEach(
        request -> request.grant().tryComplete(new Grant(request.writes(), Duration.ZERO)));
  }

  private void grantLocally(AcquireRequest request) {
    request.grant().complete(limit.tryAcquire(request.holder(), request.writes()));
  }
}
