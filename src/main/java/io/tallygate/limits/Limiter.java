package io.tallygate.limits;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Topology;
import io.tallygate.settings.Limits;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides how many of a user's writes may go on. Each event loop has its own. */
public final class Limiter {
  private static final String PER_USER = "user";

  private final Allowances users;
  private final Allowances addresses;

  private Limiter(Allowances users, Allowances addresses) {
    this.users = users;
    this.addresses = addresses;
  }

  /**
   * Returns a maker of limiters that share one account while Redis is away, or if there is none.
   */
  public static Function<Context, Limiter> family(Limits limits, @Nullable Topology topology) {
    var perUser = new Limit(PER_USER, limits.userWritesPerHour(), Duration.ofHours(1));
    var perAddress = new Limit("address", limits.addressWritesPerMinute(), Duration.ofMinutes(1));
    return context -> {
      RedisClient redis = topology == null ? null : topology.newClient(List.of(Allowances.SPEND));
      return new Limiter(
          new Allowances(context, perUser, redis), new Allowances(context, perAddress, redis));
    };
  }

  /**
   * Deletes a user's allowance, whose key names them. On a Redis that is away it is left to expire.
   */
  public static Future<?> forget(RedisClient redis, String user) {
    Partition partition = Allowances.placeOf(user, redis.partitions());
    Request unlink = Request.cmd(Command.UNLINK).arg(Allowances.prefix(partition, PER_USER) + user);
    return redis.isAnswering(partition)
        ? redis.sendUnguarded(partition, unlink)
        : succeededFuture();
  }

  /**
   * Never fails. The user's limit goes first, so that one user past it costs their address nothing.
   */
  public Future<Grant> spend(String user, String address, int writes) {
    return users
        .spend(user, writes)
        .compose(own -> own.writes() == 0 ? succeededFuture(own) : narrow(own, user, address));
  }

  private Future<Grant> narrow(Grant own, String user, String address) {
    return addresses
        .spend(address, own.writes())
        .compose(
            shared ->
                shared.writes() == own.writes()
                    ? succeededFuture(own)
                    : users.spend(user, shared.writes() - own.writes()).map(shared));
  }
}
