package io.tallygate.platform.redis;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One client's connection to each master. Confined to one context.
 *
 * @param <C> the kind of connection
 */
final class MasterConnections<C> {
  private final RedisTopology topology;
  private final Function<HostAndPort, C> connect;
  private final Consumer<C> close;
  private final Map<RedisNode, C> connections = new HashMap<>();

  MasterConnections(RedisTopology topology, Function<HostAndPort, C> connect, Consumer<C> close) {
    this.topology = topology;
    this.connect = connect;
    this.close = close;
  }

  C to(RedisNode master) {
    C connection = connections.get(master);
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
        close.accept(requireNonNull(connections.remove(node)));
      }
    }
  }
}
