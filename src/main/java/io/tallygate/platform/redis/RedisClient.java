package io.tallygate.platform.redis;

import static io.vertx.core.Future.failedFuture;

import com.google.common.net.HostAndPort;
import io.tallygate.platform.UnavailableException;
import io.vertx.core.Future;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.function.Function;

/** Runs scripts on a partition's master. Confined to one context, with its own connections. */
public final class RedisClient {
  private final RedisTopology topology;
  private final MasterConnections<PipelinedConnection> connections;

  RedisClient(RedisTopology topology, Function<HostAndPort, PipelinedConnection> connect) {
    this.topology = topology;
    this.connections = new MasterConnections<>(topology, connect, PipelinedConnection::close);
  }

  public List<Partition> partitions() {
    return topology.partitions();
  }

  /** Runs the call, or fails at once if the master's circuit breaker is open. */
  public Future<Response> run(Partition partition, LuaScript.Call call) {
    return topology.withBreaker(partition, master -> send(master, call));
  }

  /** Runs the call even if the breaker is open. A Redis that is out of memory must be drained. */
  public Future<Response> runBypassingBreaker(Partition partition, LuaScript.Call call) {
    return withMaster(partition, master -> send(master, call));
  }

  /** Sends a plain command to the partition's master, even if the breaker is open. */
  public Future<Response> sendBypassingBreaker(Partition partition, Request request) {
    return withMaster(partition, master -> connections.to(master).send(request));
  }

  /** Fetches the master's current INFO. This client's later scripts use it too. */
  public Future<RedisServerInfo> info(Partition partition) {
    expireInfo(partition);
    return withMaster(partition, master -> connections.to(master).info());
  }

  /** Makes this client's next script on the partition notice any failover that has happened. */
  public void expireInfo(Partition partition) {
    RedisNode master = topology.masterOf(partition);
    if (master != null) {
      connections.to(master).expireInfo();
    }
  }

  /** Whether a call that bypasses the breaker is likely to get a reply rather than time out. */
  public boolean isReachable(Partition partition) {
    RedisNode master = topology.masterOf(partition);
    return master != null && master.isReachable();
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
    return connections.to(master).run(call, topology.owner()).onFailure(topology::reportIfRedirect);
  }
}
