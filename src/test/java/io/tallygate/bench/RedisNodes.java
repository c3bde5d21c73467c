package io.tallygate.bench;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The Redis of a gateway: one server, or the masters of a cluster. */
record RedisNodes(List<TestRedis> all, String url) implements AutoCloseable {
  private static final int SLOTS = 16384;

  static RedisNodes single(String... settings) {
    var server = TestRedis.start(settings);
    return new RedisNodes(List.of(server), server.url());
  }

  static RedisNodes cluster(int size) {
    var nodes = Stream.generate(TestRedis::startClusterNode).limit(size).toList();
    var first = nodes.get(0);
    var busPort = first.command("CONFIG", "GET", "cluster-port").lines().toList().get(1);
    for (int i = 0; i < size; i++) {
      var node = nodes.get(i);
      node.command("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
      node.command("CLUSTER", "ADDSLOTSRANGE", i * SLOTS / size, (i + 1) * SLOTS / size - 1);
      node.command("CLUSTER", "MEET", Loopback.HOST, first.port(), busPort);
    }
    Waiting.until(
        "every node sees all slots",
        Duration.ofMinutes(1),
        () -> nodes.stream().allMatch(RedisNodes::seesAllSlots));
    return new RedisNodes(nodes, "redis-cluster://" + first.address());
  }

  TestRedis first() {
    return all.get(0);
  }

  /** Returns a number from the first node's {@code INFO}. */
  long info(String field) {
    var lines = first().command("INFO").lines();
    var line = lines.filter(each -> each.startsWith(field + ":")).findFirst().orElseThrow();
    return Long.parseLong(line.substring(field.length() + 1));
  }

  @Override
  public void close() {
    all.forEach(TestRedis::close);
  }

  private static boolean seesAllSlots(TestRedis node) {
    var info = node.command("CLUSTER", "INFO");
    return info.contains("cluster_state:ok") && info.contains("cluster_slots_ok:" + SLOTS);
  }
}
