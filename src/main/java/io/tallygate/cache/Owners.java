package io.tallygate.cache;

import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.Topology;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.UUID;

/** Reads and changes which database a partition belongs to. Confined to one context. */
public final class Owners {

  private static final Script HEARTBEAT = Script.load("heartbeat");
  private static final Script READ = Script.load("read_owner");
  private static final Script TAKE_OVER = Script.load("take_over");

  private final String gateway = UUID.randomUUID().toString();
  private final RedisClient redis;

  public Owners(Topology topology) {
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
    return redis.sendUnguarded(
        partition, Request.cmd(Command.ZREM, Keys.gateways(partition), gateway));
  }

  private Future<Response> run(Partition partition, Script script, Object... arguments) {
    return redis.runUnguarded(partition, script.with(Keys.ofOwner(partition), arguments));
  }
}
