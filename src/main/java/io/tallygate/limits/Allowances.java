package io.tallygate.limits;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.support.Batcher;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One event loop's way to spend one limit's allowances: in Redis, a batch at a time, if it can. */
final class Allowances {
  static final Script SPEND = Script.load("spend");
  private static final Batcher.Limits BOUNDS = new Batcher.Limits(250, 20_000);

  private final Limit limit;
  private final Credit credit;
  private final List<Batcher<Wish>> partitions = new ArrayList<>();

  /** A wish that is {@code owed} is for writes that were made on credit. */
  private record Wish(String holder, int writes, boolean owed, Promise<Grant> grant) {}

  /** Without a client, every allowance is this gateway's own. */
  Allowances(Context context, Limit limit, @Nullable RedisClient redis) {
    this.limit = limit;
    this.credit =
        new Credit(
            context.owner(),
            limit,
            (holder, writes) -> ask(new Wish(holder, writes, true, Promise.promise())));
    if (redis != null) {
      for (Partition partition : redis.partitions()) {
        partitions.add(
            new Batcher<>(context, BOUNDS, wish -> 1, wishes -> send(redis, partition, wishes)));
      }
    }
  }

  boolean isOff() {
    return limit.size() == 0;
  }

  /** Never fails. A negative number gives writes back. */
  Future<Grant> spend(String holder, int writes) {
    if (isOff()) {
      return succeededFuture(Grant.whole(writes));
    }
    if (partitions.isEmpty()) {
      return succeededFuture(limit.spendLocally(holder, writes));
    }
    if (writes == 1 && credit.extendTo(holder)) {
      return succeededFuture(Grant.whole(1));
    }
    credit.collectFrom(holder);
    return ask(new Wish(holder, writes, false, Promise.promise()));
  }

  private Future<Grant> ask(Wish wish) {
    if (!partitions.get(Math.floorMod(wish.holder().hashCode(), partitions.size())).offer(wish)) {
      grantLocally(wish);
    }
    return wish.grant().future();
  }

  private Future<?> send(RedisClient redis, Partition partition, List<Wish> wishes) {
    String prefix = partition.key("limit:" + limit.name() + ":");
    var keys = new ArrayList<String>(wishes.size());
    var arguments = new ArrayList<Object>(List.of(limit.size(), limit.period().toMillis()));
    for (Wish wish : wishes) {
      keys.add(prefix + wish.holder());
      arguments.add(wish.owed() ? "+" + wish.writes() : wish.writes());
    }
    return redis
        .run(partition, SPEND.with(keys, arguments.toArray()))
        .onSuccess(reply -> grant(wishes, reply))
        .onFailure(away -> wishes.forEach(this::grantLocally))
        .otherwiseEmpty();
  }

  private void grant(List<Wish> wishes, Response reply) {
    var runningLow = new HashMap<Integer, Grant>();
    for (int i = 0; i < reply.size(); i += 3) {
      var untilMore = Duration.ofMillis(reply.get(i + 2).toLong());
      runningLow.put(reply.get(i).toInteger(), new Grant(reply.get(i + 1).toInteger(), untilMore));
    }
    for (int i = 0; i < wishes.size(); i++) {
      Wish wish = wishes.get(i);
      Grant low = runningLow.get(i);
      limit.setDoubts(wish.holder(), low != null);
      wish.grant().complete(low == null ? Grant.whole(wish.writes()) : low);
    }
  }

  private void grantLocally(Wish wish) {
    limit.setDoubts(wish.holder(), true);
    wish.grant().complete(limit.spendLocally(wish.holder(), wish.writes()));
  }
}
