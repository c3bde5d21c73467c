package io.tallygate.api.ratelimit;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.auth.Caller;
import io.tallygate.config.RateLimitSettings;
import io.tallygate.model.ProblemException;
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

/** Limits the writes of each user, and of each client address. Each event loop has its own. */
public final class RateLimiter {
  private static final String PER_USER = "user";

  private final RedisTokenBuckets users;
  private final RedisTokenBuckets addresses;

  private RateLimiter(RedisTokenBuckets users, RedisTokenBuckets addresses) {
    this.users = users;
    this.addresses = addresses;
  }

  /** Returns a factory whose limiters share the local buckets that stand in for Redis. */
  public static Function<Context, RateLimiter> factory(
      RateLimitSettings limits, RedisTopology topology) {
    var perUser = new LocalTokenBuckets(PER_USER, limits.userWritesPerHour(), Duration.ofHours(1));
    var perAddress =
        new LocalTokenBuckets("address", limits.addressWritesPerMinute(), Duration.ofMinutes(1));
    return context -> {
      RedisClient redis = topology.newClient(List.of(RedisTokenBuckets.ACQUIRE));
      return new RateLimiter(
          new RedisTokenBuckets(context, perUser, redis),
          new RedisTokenBuckets(context, perAddress, redis));
    };
  }

  /** Deletes a user's bucket, whose key names them. An unreachable Redis will expire it. */
  public static Future<?> deleteBucketOf(RedisClient redis, String user) {
    if (redis.partitions().isEmpty()) {
      return succeededFuture();
    }
    Partition partition = RedisTokenBuckets.partitionOf(user, redis.partitions());
    Request unlink =
        Request.cmd(Command.UNLINK).arg(RedisTokenBuckets.prefix(partition, PER_USER) + user);
    return redis.isReachable(partition)
        ? redis.sendBypassingBreaker(partition, unlink)
        : succeededFuture();
  }

  /** Acquires one write for a user, or fails with a 429. Other callers have no limit. */
  public Future<Void> admit(Caller caller) {
    if (!(caller instanceof Caller.User user)) {
      return succeededFuture();
    }
    return tryAcquire(user.id(), user.address(), 1)
        .compose(
            grant ->
                grant.writes() > 0
                    ? succeededFuture()
                    : failedFuture(new ProblemException(grant.overLimit())));
  }

  /** Never fails. The user's limit comes first, so one user cannot drain their address's bucket. */
  Future<RateLimitGrant> tryAcquire(String user, String address, int writes) {
    return users
        .tryAcquire(user, writes)
        .compose(
            own -> own.writes() == 0 ? succeededFuture(own) : limitByAddress(own, user, address));
  }

  /** Writes that the address's limit refuses are given back to the user's bucket. */
  private Future<RateLimitGrant> limitByAddress(RateLimitGrant own, String user, String address) {
    return addresses
        .tryAcquire(address, own.writes())
        .compose(
            shared ->
                shared.writes() == own.writes()
                    ? succeededFuture(own)
                    : users.tryAcquire(user, shared.writes() - own.writes()).map(shared));
  }
}
