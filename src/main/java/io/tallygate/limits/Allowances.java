package io.tallygate.limits;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.support.Batcher;
import io.tallygate.support.Packing;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One event loop's way to spend one limit's allowances: in Redis, a batch at a time, if it can. */
final class Allowances {
  static final Script SPEND = Script.load("spend");
  private static final Batcher.Limits BOUNDS = new Batcher.Limits(1000, 20_000);

  private final Limit limit;
  private final List<Batcher<Wish>> partitions = new ArrayList<>();

  private record Wish(String holder, int writes, Promise<Grant> grant) {}

  /** Without a client, every allowance is this gateway's own. */
  Allowances(Context context, Limit limit, @Nullable RedisClient redis) {
    this.limit = limit;
    if (redis != null) {
      for (Partition partition : redis.partitions()) {
        partitions.add(
            new Batcher<>(context, BOUNDS, wish -> 1, wishes -> send(redis, partition, wishes)));
      }
    }
  }

  /** Never fails. A negative number gives writes back. */
  Future<Grant> spend(String holder, int writes) {
    if (limit.size() == 0) {
      return succeededFuture(new Grant(writes, Duration.ZERO));
    }
    var wish = new Wish(holder, writes, Promise.promise());
    if (partitions.isEmpty() || !placeOf(holder, partitions).offer(wish)) {
      grantLocally(wish);
    }
    return wish.grant().future();
  }

  static <T> T placeOf(String holder, List<T> partitions) {
    return partitions.get(Math.floorMod(holder.hashCode(), partitions.size()));
  }

  static String prefix(Partition partition, String limit) {
    return partition.key("limit:" + limit + ":");
  }

  private Future<?> send(RedisClient redis, Partition partition, List<Wish> wishes) {
    String prefix = prefix(partition, limit.name());
    var keys = new ArrayList<String>(wishes.size());
    byte[] wanted =
        Packing.pack(
            out -> {
              out.packArrayHeader(wishes.size());
              for (Wish wish : wishes) {
                keys.add(prefix + wish.holder());
                out.packInt(wish.writes());
              }
            });
    return redis
        .run(
            partition,
            SPEND.with(
                keys, limit.size(), limit.period().toMillis(), wanted, System.currentTimeMillis()))
        .onSuccess(reply -> grant(wishes, reply))
        .onFailure(away -> wishes.forEach(this::grantLocally))
        .otherwiseEmpty();
  }

  private static void grant(List<Wish> wishes, Response shortfalls) {
    for (int at = 0; at < shortfalls.size(); at += 3) {
      var untilMore = Duration.ofMillis(shortfalls.get(at + 2).toLong());
      wishes
          .get(shortfalls.get(at).toInteger() - 1)
          .grant()
          .complete(new Grant(shortfalls.get(at + 1).toInteger(), untilMore));
    }
    wishes.forEach(wish -> wish.grant().tryComplete(new Grant(wish.writes(), Duration.ZERO)));
  }

  private void grantLocally(Wish wish) {
    wish.grant().complete(limit.spendLocally(wish.holder(), wish.writes()));
  }
}
