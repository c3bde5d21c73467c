package io.tallygate.chaos;

import io.tallygate.app.dev.Loopback;
import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.TcpRelay;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A cluster of three masters, each with a replica. */
final class ClusterRedis implements RedisSetup {
  private static final int MASTERS = 3;
  private static final int SLOTS = 16384;
  private static final int MIGRATE_TIMEOUT_MILLIS = 5000;

  private final RedisAccess access;
  private final List<Node> nodes;

  ClusterRedis(RedisAccess access) {
    this.access = access;
    this.nodes = Stream.generate(this::startNode).limit(2 * MASTERS).toList();
    for (int i = 0; i < MASTERS; i++) {
      nodes.get(i).command("CLUSTER", "SET-CONFIG-EPOCH", i + 1);
      nodes
          .get(i)
          .command("CLUSTER", "ADDSLOTSRANGE", i * SLOTS / MASTERS, (i + 1) * SLOTS / MASTERS - 1);
    }
    for (int i = 0; i < nodes.size(); i++) {
      for (Node earlier : nodes.subList(0, i)) {
        meet(nodes.get(i), earlier);
      }
    }
    nodes.subList(0, MASTERS).forEach(this::attachReplica);
  }

  /** The settings let a replica be promoted however old its data is. */
  private Node startNode() {
    return access.start(
        TestRedis::startClusterNode,
        "cluster-replica-validity-factor 0",
        "cluster-allow-replica-migration no");
  }

  private static void meet(Node node, Node other) {
    String busPort = other.command("CONFIG", "GET", "cluster-port").lines().toList().get(1);
    node.command("CLUSTER", "MEET", Loopback.HOST, other.port(), busPort);
  }

  private void attachReplica(Node master) {
    Node replica = partnerOf(master);
    String id = id(master);
    Waiting.until(
        "the replica knows its master",
        CONVERGENCE_TIMEOUT,
        () -> replica.command("CLUSTER", "NODES").contains(id));
    replica.command("CLUSTER", "REPLICATE", id);
  }

  @Override
  public String url(TcpRelay relay) {
    return access.url("-cluster", nodes.subList(0, 2));
  }

  @Override
  public List<Node> nodes() {
    return nodes;
  }

  /** The replica of a master, or the master of a replica. */
  Node partnerOf(Node node) {
    return nodes.get((nodes.indexOf(node) + MASTERS) % nodes.size());
  }

  /** The master that has this target in its cache. */
  Node holderOf(String target) {
    return masters().stream()
        .filter(node -> keyOf(node, target).isPresent())
        .findFirst()
        .orElseThrow();
  }

  /** Applies a fault to a master, and waits until its replica has been promoted. */
  void failOver(Node master, Consumer<TestRedis> cause) {
    cause.accept(master.server());
    Waiting.until("the replica is promoted", CONVERGENCE_TIMEOUT, partnerOf(master)::isMaster);
  }

  /**
   * Moves the slot of one of a master's keys to another master, and runs {@code halfway} when half
   * of the slot's keys have moved.
   */
  void migrate(Node source, String keySuffix, Runnable halfway) {
    String slot = source.command("CLUSTER", "KEYSLOT", keyOf(source, keySuffix).orElseThrow());
    Node destination =
        masters().stream().filter(node -> !node.equals(source)).findFirst().orElseThrow();
    destination.command("CLUSTER", "SETSLOT", slot, "IMPORTING", id(source));
    source.command("CLUSTER", "SETSLOT", slot, "MIGRATING", id(destination));
    moveKeys(
        source,
        destination,
        slot,
        Long.parseLong(source.command("CLUSTER", "COUNTKEYSINSLOT", slot)) / 2);
    halfway.run();
    Waiting.until(
        "the slot is empty",
        CONVERGENCE_TIMEOUT,
        () -> moveKeys(source, destination, slot, 1000) == 0);
    Stream.concat(Stream.of(destination, source), masters().stream())
        .distinct()
        .forEach(master -> master.command("CLUSTER", "SETSLOT", slot, "NODE", id(destination)));
  }

  /** Moves a partition to another master, if this one has any left. */
  void migrateAnyPartition(Node source) {
    if (keyOf(source, "state").isPresent()) {
      migrate(source, "state", () -> {});
    }
  }

  private static int moveKeys(Node source, Node destination, String slot, long maxKeys) {
    List<String> keys = source.command("CLUSTER", "GETKEYSINSLOT", slot, maxKeys).lines().toList();
    if (!keys.isEmpty()) {
      Stream<Object> words =
          Stream.of(
              "MIGRATE", Loopback.HOST, destination.port(), "", 0, MIGRATE_TIMEOUT_MILLIS, "KEYS");
      source.command(Stream.concat(words, keys.stream()).toArray());
    }
    return keys.size();
  }

  @Override
  public void heal() {
    RedisSetup.super.heal();
    Waiting.until("the cluster is healthy", CONVERGENCE_TIMEOUT, this::isHealthy);
  }

  private boolean isHealthy() {
    return nodes.stream().filter(Node::isSyncedReplica).count() == MASTERS
        && nodes.stream().allMatch(ClusterRedis::seesHealthyCluster);
  }

  private static boolean seesHealthyCluster(Node node) {
    String peers = node.command("CLUSTER", "NODES");
    return node.command("CLUSTER", "INFO").contains("cluster_state:ok")
        && !peers.contains("fail")
        && peers.lines().filter(peer -> peer.contains("slave")).count() == MASTERS;
  }

  private static Optional<String> keyOf(Node node, String suffix) {
    return node.command("KEYS", "*:" + suffix).lines().findFirst();
  }

  private static String id(Node node) {
    return node.command("CLUSTER", "MYID");
  }
}
