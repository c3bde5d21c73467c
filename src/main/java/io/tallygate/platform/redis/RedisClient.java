package io.tallygate.platform.redis;

import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.tallygate.platform.UnavailableException;
import io.vertx.core.Future;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Runs scripts on the master of a partition. Confined to one context, with connections of its own.
 */
public final class RedisClient {
  private final RedisTopology topology;
  private final Function<HostAndPort, PipelinedConnection> connect;
  private final Map<RedisNode, PipelinedConnection> connections = new HashMap<>();

  RedisClient(RedisTopology topology, Function<HostAndPort, PipelinedConnection> connect) {
    this.topology = topology;
    this.connect = connect;
  }

  public List<Partition> partitions() {
    return topology.partitions();
  }

  /** Runs the call behind the node's breaker: it fails at once while that is open. */
  public Future<Response> run(Partition partition, LuaScript.Call call) {
    return guard(partition, master -> send(master, call));
  }

  /** Runs plain reads and then the call, behind the breaker. With no replies, Redis refused one. */
  public Future<List<Response>> read(
      Partition partition, List<Request> reads, LuaScript.Call last) {
    return guard(partition, master -> linkTo(master).read(reads, last, topology.owner()));
  }

  private <T> Future<T> guard(Partition partition, Function<RedisNode, Future<T>> work) {
    RedisNode master = topology.masterOf(partition);
    if (master == null || !master.isUp() || topology.isForeign(partition)) {
      return failedFuture(new UnavailableException("Redis is down"));
    }
    return master.guard(() -> work.apply(master));
  }

  /**
   * Runs the call whatever the breaker says. A Redis that is out of memory must still be drained.
   */
  public Future<Response> runBypassingBreaker(Partition partition, LuaScript.Call call) {
    return withMaster(partition, master -> send(master, call));
  }

  /** Sends a plain command to the partition's master, whatever the breaker says. */
  public Future<Response> sendBypassingBreaker(Partition partition, Request request) {
    return withMaster(partition, master -> linkTo(master).send(request));
  }

  /**
   * Asks the partition's master about itself now. Later scripts of this client go by the answer.
   */
  public Future<ServerInfo> info(Partition partition) {
    expireInfo(partition);
    return withMaster(partition, master -> linkTo(master).info());
  }

  /** Makes this client's next script on the partition notice any failover until now. */
  public void expireInfo(Partition partition) {
    RedisNode master = topology.masterOf(partition);
    if (master != null) {
      linkTo(master).expireInfo();
    }
  }

  /** Whether an unguarded call is likely to get a reply, and not a time-out. */
  public boolean isReachable(Partition partition) {
    RedisNode master = topology.masterOf(partition);
    return master != null && master.isAnswering();
  }

  private <T> Future<T> withMaster(Partition partition, Function<RedisNode, Future<T>> work) {
    RedisNode master = topology.masterOf(partition);
    return master == null
        ? failedFuture(new UnavailableException("no node serves slot " + partition.slot()))
        : work.apply(master);
  }

  /** Whether a script started and then failed. Redis keeps what it had written until then. */
  public static boolean isScriptError(Throwable failure) {
    return String.valueOf(failure.getMessage()).contains("user_script");
  }

  private Future<Response> send(RedisNode master, LuaScript.Call call) {
    return linkTo(master)
        .run(call, topology.owner())
        .onFailure(
            failure -> {
              if (PipelinedConnection.isError(failure, "MOVED")) {
                topology.noteRedirect();
              }
            });
  }

  private PipelinedConnection linkTo(RedisNode master) {
    PipelinedConnection connection = connections.get(master);
    if (connection == null) {
      closeFormerMasters();
      connection = connect.apply(master.address());
      connections.put(master, connection);
    }
    return connection;
  }

  private void closeFormerMasters() {
    for (RedisNode node : List.copyOf(connections.keySet())) {
      if (!topology.isMaster(node)) {
        requireNonNull(connections.remove(node)).close();
      }
    }
  }
}
