package io.tallygate.chaos;

import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.TcpRelay;
import java.time.Duration;
import java.util.List;

/** The Redis servers of a deployment. */
sealed interface RedisSetup extends AutoCloseable permits SingleRedis, SentinelRedis, ClusterRedis {
  Duration CONVERGENCE_TIMEOUT = Duration.ofSeconds(40);

  /** The URL for a gateway, through its relay where that is possible. */
  String url(TcpRelay relay);

  /** The servers that hold data, whether they run or not. */
  List<Node> nodes();

  default List<Node> masters() {
    return nodes().stream().filter(Node::isMaster).toList();
  }

  /** Thaws each server, starts the dead ones empty, and waits until all have their roles. */
  default void heal() {
    nodes().forEach(node -> node.server().thaw());
    nodes().stream()
        .filter(node -> !node.isRunning())
        .forEach(node -> node.server().restartEmpty());
  }

  /** Removes a target from the cache if it has a TTL, which is when Redis itself may evict it. */
  default void evict(String target) {
    var script = "return redis.call('PTTL', KEYS[1]) > 0 and redis.call('UNLINK', KEYS[1]) or 0";
    for (Node master : masters()) {
      master
          .command("KEYS", "*:" + target)
          .lines()
          .forEach(key -> master.command("EVAL", script, 1, key));
    }
  }

  @Override
  default void close() {
    nodes().forEach(node -> node.server().close());
  }
}
