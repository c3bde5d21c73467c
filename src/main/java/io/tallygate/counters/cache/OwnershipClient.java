package io.tallygate.counters.cache;

import static io.vertx.core.Future.succeededFuture;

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
public final class OwnershipClient {

  private static final LuaScript HEARTBEAT = LuaScript.load("counters/cache/heartbeat");
  private static final LuaScript READ = LuaScript.load("counters/cache/read_owner");
  private static final LuaScript TAKE_OVER = LuaScript.load("counters/cache/take_over");

  private final String gateway = UUID.randomUUID().toString();
  private final RedisClient redis;

  public OwnershipClient(RedisTopology topology) {
    this.redis = topology.newClient(List.of());
  }

  /**
   * Whose a partition is.
   *
   * @param database as {@link DatabaseIdentity#name()} gives it; empty if none has claimed it
   * @param heartbeats rises while a gateway of that database is alive
   * @param hasGateways false if all of them have stopped cleanly
   * @param epoch 0 if the partition has never been used
   */
  public record Owner(
      String database, long heartbeats, boolean hasGateways, long epoch, boolean hasBacklog) {}

  /** Returns whether the partition is this gateway's database's. */
  public Future<Boolean> heartbeat(Partition partition) {
    return run(partition, HEARTBEAT, gateway, System.currentTimeMillis()).map(Response::toBoolean);
  }

  public Future<Owner> read(Partition partition) {
    return run(partition, READ)
        .map(
            reply ->
                new Owner(
                    reply.get(0).toString(),
                    reply.get(1).toLong(),
                    reply.get(2).toLong() > 0,
                    reply.get(3).toLong(),
                    reply.get(4).toLong() > 0));
  }

  /** Returns false if the owner has changed, or has been heard from, since it was read. */
  public Future<Boolean> takeOver(Partition partition, Owner from) {
    return run(
            partition,
            TAKE_OVER,
            from.database(),
            from.heartbeats(),
            gateway,
            System.currentTimeMillis())
        .map(Response::toBoolean);
  }

  /** Says that this gateway has stopped, so that nobody waits to see whether it is alive. */
  public Future<?> leave(Partition partition) {
    return redis.sendBypassingBreaker(
        partition, Request.cmd(Command.ZREM, RedisKeys.gateways(partition), gateway));
  }

  /** Deletes every key of a partition that will not be used again. */
  public Future<?> clear(Partition partition) {
    return clear(partition, CacheScanner.START_CURSOR);
  }

  private Future<Void> clear(Partition partition, String cursor) {
    return redis
        .sendBypassingBreaker(
            partition,
            Request.cmd(Command.SCAN, cursor, "MATCH", partition.key("*"), "COUNT", 1000))
        .compose(
            page -> {
              Request unlink = Request.cmd(Command.UNLINK).arg(partition.key("scratch"));
              page.get(1).forEach(key -> unlink.arg(key.toBytes()));
              String next = page.get(0).toString();
              return redis
                  .sendBypassingBreaker(partition, unlink)
                  .compose(
                      deleted ->
                          next.equals(CacheScanner.START_CURSOR)
                              ? succeededFuture()
                              : clear(partition, next));
            });
  }

  private Future<Response> run(Partition partition, LuaScript script, Object... arguments) {
    return redis.runBypassingBreaker(
        partition, script.with(RedisKeys.ofOwner(partition), arguments));
  }
}
