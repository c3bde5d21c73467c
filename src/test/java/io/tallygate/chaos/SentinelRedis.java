package io.tallygate.chaos;

import io.tallygate.app.dev.Loopback;
import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.TcpRelay;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import java.util.List;
import java.util.function.Consumer;

/** A master, its replica, and a sentinel that swaps them after a second of silence. */
final class SentinelRedis implements RedisSetup {
  private static final String NAME = "likes";

  private final RedisAccess access;
  private final List<Node> nodes;
  private final Node sentinel;
  private final TcpRelay toSentinel;

  SentinelRedis(RedisAccess access) {
    this.access = access;
    Node master = access.start(TestRedis::start);
    Node replica =
        access.start(TestRedis::start, "replicaof %s %d".formatted(Loopback.HOST, master.port()));
    Waiting.until("the replica has a copy", CONVERGENCE_TIMEOUT, replica::isSyncedReplica);
    this.nodes = List.of(master, replica);
    this.sentinel =
        access.startSentinel(
            NAME,
            "sentinel monitor %s %s %d 1".formatted(NAME, Loopback.HOST, master.port()),
            "sentinel down-after-milliseconds " + NAME + " 1000",
            "sentinel failover-timeout " + NAME + " 2000");
    this.toSentinel = TcpRelay.to(sentinel.server());
  }

  @Override
  public String url(TcpRelay relay) {
    Node entry =
        access instanceof RedisAccess.Open
            ? new Node(sentinel.server(), toSentinel.port())
            : sentinel;
    return access.url("-sentinel", List.of(entry)) + "/" + NAME;
  }

  @Override
  public List<Node> nodes() {
    return nodes;
  }

  /**
   * Keeps the sentinel from answering gateways. Freezing it would not do, because it would then
   * start no failover for 30 s.
   */
  void silenceSentinel() {
    toSentinel.hold();
  }

  /** The master, in the sentinel's opinion. */
  Node master() {
    String address =
        sentinel.command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).replace('\n', ':');
    return nodes.stream().filter(node -> node.address().equals(address)).findFirst().orElseThrow();
  }

  Node replica() {
    return nodes.get(1 - nodes.indexOf(master()));
  }

  /** Applies a fault to the master, and waits until the replica has been promoted. */
  void failOver(Consumer<TestRedis> cause) {
    Node former = master();
    cause.accept(former.server());
    Waiting.until("the replica is promoted", CONVERGENCE_TIMEOUT, () -> !master().equals(former));
  }

  /** Asks for a failover, which leaves the old master taking writes until {@link #heal}. */
  void switchMasters() {
    failOver(master -> sentinel.command("SENTINEL", "FAILOVER", NAME));
  }

  /** Demotes a former master at once, which the sentinel would take ten seconds to do. */
  @Override
  public void heal() {
    toSentinel.release();
    RedisSetup.super.heal();
    Waiting.until(
        "the sentinel has a master and a replica", CONVERGENCE_TIMEOUT, this::restoreRoles);
  }

  private boolean restoreRoles() {
    // A promoted replica that restarts is a replica again, and then neither node has a master.
    if (nodes.stream().noneMatch(Node::isMaster)) {
      master().command("REPLICAOF", "NO", "ONE");
    }
    if (!sentinel.command("SENTINEL", "MASTER", NAME).contains("\nflags\nmaster\n")) {
      return false;
    }
    Node master = master();
    Node replica = replica();
    if (master.isMaster() && replica.isMaster()) {
      replica.command("REPLICAOF", Loopback.HOST, master.port());
    }
    return master.isMaster()
        && replica.isSyncedReplica()
        && sentinel.command("SENTINEL", "REPLICAS", NAME).contains("\nflags\nslave\n");
  }

  @Override
  public void close() {
    toSentinel.close();
    sentinel.server().close();
    RedisSetup.super.close();
  }
}
