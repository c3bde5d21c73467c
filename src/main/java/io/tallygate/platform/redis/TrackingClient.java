package io.tallygate.platform.redis;

import com.google.common.net.HostAndPort;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/**
 * Reads from a partition's master over a {@link TrackingConnection}. Confined to one context, with
 * its own connections.
 */
public final class TrackingClient {
  private final RedisTopology topology;
  private final MasterConnections<TrackingConnection> connections;

  TrackingClient(RedisTopology topology, Function<HostAndPort, TrackingConnection> connect) {
    this.topology = topology;
    this.connections = new MasterConnections<>(topology, connect, TrackingConnection::close);
  }

  /**
   * Sends the reads and then the call, or fails at once if the master's circuit breaker is open.
   *
   * @param reader runs after the listener has heard of every change from before the call, and
   *     before it hears of any from after
   */
  public <T> Future<T> read(
      Partition partition,
      List<List<String>> reads,
      LuaScript.Call last,
      Function<ReadReplies, T> reader) {
    return topology.withBreaker(
        partition,
        master -> connections.to(master).read(reads, last, topology.owner()).map(reader));
  }
}
