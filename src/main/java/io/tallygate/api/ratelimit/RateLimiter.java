package io.tallygate.api.ratelimit;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.Limits;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides how many of a user's writes may go on. Each event loop has its own. */
public final class RateLimiter {
  private static final String PER_USER = "user";

  private final RedisTokenBuckets users;
  private final RedisTokenBuckets addresses;

  private RateLimiter(RedisTokenBuckets users, RedisTokenBuckets addresses) {
    this.users = users;
    this.addresses = addresses;
  }

  /**
   * Returns a maker of limiters that share one account while Redis is away, or if there is none.
   */
  public static Function<Context, RateLimiter> family(
      Limits limits, @Nullable RedisTopology topology) {
    var perUser = new LocalTokenBuckets(PER_USER, limits.userWritesPerHour(), Duration.ofHours(1));
    var perAddress =
        new LocalTokenBuckets("address", limits.addressWritesPerMinute(), Duration.ofMinutes(1));
    return context -> {
      RedisClient redis =
          topology == null ? null : topology.newClient(List.of(RedisTokenBuckets.SPEND));
      return new RateLimiter(
          new RedisTokenBuckets(context, perUser, redis),
          new RedisTokenBuckets(context, perAddress, redis));
    };
  }

  /**
   * Deletes a user's allowance, whose key names them. On a Redis that is away it is left to expire.
   */
  public static Future<?> forget(RedisClient redis, String user) {
    Partition partition = RedisTokenBuckets.placeOf(user, redis.partitions());
    Request unlink =
        Request.cmd(Command.UNLINK).arg(RedisTokenBuckets.prefix(partition, PER_USER) + user);
    return redis.isReachable(partition)
        ? redis.sendBypassingBreaker(partition, unlink)
        : succeededFuture();
  }

  /**
   * Never fails. The user's limit goes first, so that one user past it costs their address nothing.
   */
  public Future<Grant> tryAcquire(String user, String address, int writes) {
    return users
        .tryAcquire(user, writes)
        .compose(own -> own.writes() == 0 ? succeededFuture(own) : narrow(own, user, address));
  }

  private Future<Grant> narrow(Grant own, String user, String address) {
    return addresses
        .tryAcquire(address, own.writes())
        .compose(
            shared ->
                shared.writes() == own.writes()
                    ? succeededFuture(own)
                    : users.tryAcquire(user, shared.writes() - own.writes()).map(shared));
  }
}
