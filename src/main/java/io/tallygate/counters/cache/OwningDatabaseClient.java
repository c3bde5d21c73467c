package io.tallygate.counters.cache;

import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.UUID;

/** Reads and changes which database a partition belongs to. Confined to one context. */
public final class OwningDatabaseClient {

  private static final LuaScript HEARTBEAT = LuaScript.load("counters/cache/heartbeat");
  private static final LuaScript READ = LuaScript.load("counters/cache/read_owner");
  private static final LuaScript TAKE_OVER = LuaScript.load("counters/cache/take_over");

  private final String gateway = UUID.randomUUID().toString();
  private final RedisClient redis;

  public OwningDatabaseClient(RedisTopology topology) {
    this.redis = topology.newClient(List.of());
  }

  /**
   * The owner of a partition.
   *
   * @param database its {@link DatabaseIdentity#name()}, or empty if no database has claimed it
   * @param heartbeats a counter that rises while a gateway of that database is alive
   * @param hasGateways false if all of its gateways have stopped cleanly
   * @param epoch 0 if the partition has never been used
   */
  public record Owner(
      String database, long heartbeats, boolean hasGateways, long epoch, boolean hasBacklog) {
    static Owner of(Response reply) {
      return new Owner(
          reply.get(0).toString(),
          reply.get(1).toLong(),
          reply.get(2).toLong() > 0,
          reply.get(3).toLong(),
          reply.get(4).toLong() > 0);
    }
  }

  /** Returns whether the partition belongs to this gateway's database. */
  public Future<Boolean> heartbeat(Partition partition) {
    return run(partition, HEARTBEAT, gateway, System.currentTimeMillis()).map(Response::toBoolean);
  }

  public Future<Owner> read(Partition partition) {
    return run(partition, READ).map(Owner::of);
  }

  /** Returns false if the owner has changed, or has been heard from, since it was read. */
  public Future<Boolean> takeOver(Partition partition, Owner from) {
    long now = System.currentTimeMillis();
    return run(partition, TAKE_OVER, from.database(), from.heartbeats(), gateway, now)
        .map(Response::toBoolean);
  }

  /** Says that this gateway has stopped, so that nobody waits to see whether it is alive. */
  public Future<?> leave(Partition partition) {
    return redis.sendBypassingBreaker(
        partition, Request.cmd(Command.ZREM, RedisKeys.gateways(partition), gateway));
  }

  private Future<Response> run(Partition partition, LuaScript script, Object... arguments) {
    return redis.runBypassingBreaker(
        partition, script.with(RedisKeys.ofOwner(partition), arguments));
  }
}
