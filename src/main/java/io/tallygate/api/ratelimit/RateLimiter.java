package io.tallygate.api.ratelimit;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Maps;
import io.tallygate.api.auth.Caller;
import io.tallygate.config.RateLimitSettings;
import io.tallygate.model.Counter;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Limits the writes of each user or visitor, and of each client address. Each event loop has its
 * own.
 */
public final class RateLimiter {
  private static final String PER_USER = "user";

  /** Starts the name of a visitor's bucket. No user's id can start so. */
  private static final String VISITOR = "\t";

  private final RedisTokenBuckets common;
  private final Map<Integer, RedisTokenBuckets> byCounter;
  private final RedisTokenBuckets addresses;

  private RateLimiter(
      RedisTokenBuckets common,
      Map<Integer, RedisTokenBuckets> byCounter,
      RedisTokenBuckets addresses) {
    this.common = common;
    this.byCounter = byCounter;
    this.addresses = addresses;
  }

  /** Returns a factory whose limiters share the local buckets that stand in for Redis. */
  public static Function<Context, RateLimiter> factory(
      RateLimitSettings limits, TypeRegistry types, RedisTopology topology) {
    var perUser = new LocalTokenBuckets(PER_USER, limits.userWritesPerHour(), Duration.ofHours(1));
    var perAddress =
        new LocalTokenBuckets("address", limits.addressWritesPerMinute(), Duration.ofMinutes(1));
    Map<Integer, LocalTokenBuckets> perCounter =
        types
            .counters()
            .filter(counter -> counter.options().writesPerHour() > 0)
            .collect(Collectors.toMap(Counter::id, RateLimiter::bucketsOf));
    return context -> {
      RedisClient redis = topology.newClient(List.of(RedisTokenBuckets.ACQUIRE));
      Function<LocalTokenBuckets, RedisTokenBuckets> shared =
          local -> new RedisTokenBuckets(context, local, redis);
      return new RateLimiter(
          shared.apply(perUser),
          Map.copyOf(Maps.transformValues(perCounter, shared::apply)),
          shared.apply(perAddress));
    };
  }

  private static LocalTokenBuckets bucketsOf(Counter counter) {
    return new LocalTokenBuckets(
        Integer.toString(counter.id()), counter.options().writesPerHour(), Duration.ofHours(1));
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

  /** Acquires one write from the common allowance, or fails with a 429. A service has no limit. */
  public Future<Void> admit(Caller caller) {
    return admit(caller, common);
  }

  /** The same, from the counter's own allowance if it has one. */
  public Future<Void> admit(Caller caller, Counter counter) {
    return admit(caller, allowanceOf(counter));
  }

  private Future<Void> admit(Caller caller, RedisTokenBuckets allowance) {
    if (caller instanceof Caller.Service) {
      return succeededFuture();
    }
    return tryAcquire(caller, allowance, 1)
        .compose(
            grant ->
                grant.writes() > 0
                    ? succeededFuture()
                    : failedFuture(new ProblemException(grant.overLimit())));
  }

  RedisTokenBuckets allowanceOf(Counter counter) {
    return counter.options().writesPerHour() == 0
        ? common
        : byCounter.getOrDefault(counter.id(), common);
  }

  /**
   * Never fails. The caller's allowance comes first, so one user cannot drain their address's
   * bucket. Writes that the address's limit then refuses are given back.
   */
  Future<RateLimitGrant> tryAcquire(Caller caller, RedisTokenBuckets allowance, int writes) {
    String address =
        caller instanceof Caller.User user ? user.address() : ((Caller.Anonymous) caller).address();
    String holder =
        caller instanceof Caller.User user ? holderOf(user, allowance) : VISITOR + address;
    return allowance
        .tryAcquire(holder, writes)
        .compose(
            own ->
                own.writes() == 0
                    ? succeededFuture(own)
                    : addresses
                        .tryAcquire(address, own.writes())
                        .compose(shared -> giveBack(allowance, holder, own, shared)));
  }

  /** A counter's buckets do not name their users, so an erase need not know of the counter. */
  private String holderOf(Caller.User user, RedisTokenBuckets allowance) {
    return allowance.equals(common) ? user.id() : Long.toHexString(user.fingerprint());
  }

  private static Future<RateLimitGrant> giveBack(
      RedisTokenBuckets allowance, String holder, RateLimitGrant own, RateLimitGrant shared) {
    return shared.writes() == own.writes()
        ? succeededFuture(own)
        : allowance.tryAcquire(holder, shared.writes() - own.writes()).map(shared);
  }
}
