package io.tallygate.chaos;

import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TcpRelay;
import io.tallygate.testing.TestCitus;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gateways over one PostgreSQL and one Redis setup, all of which may be broken. */
final class Deployment implements AutoCloseable {
  private static final Duration DETECTION_TIMEOUT = Duration.ofSeconds(30);

  private final RedisSetup redis;
  private final List<GatewayNode> nodes;
  private final @Nullable TestCitus citus;
  private TestPostgres postgres;

  /**
   * A gateway that reaches the stores through relays of its own, so that a test can cut it off
   * alone.
   *
   * @param toRedis is used only with a single Redis without TLS. In the other setups, the gateway
   *     connects to the addresses that Redis announces.
   */
  record GatewayNode(GatewayProcess gateway, TcpRelay toPostgres, TcpRelay toRedis) {
    Client client() {
      return gateway.client();
    }

    /** Waits until the gateway says that {@code redis} or {@code postgres} is in this state. */
    void await(String store, String state) {
      Waiting.until(
          "%s is %s for the gateway on port %d".formatted(store, state, gateway.port()),
          DETECTION_TIMEOUT,
          () -> state.equals(client().status().body().getString(store)));
    }

    void cutOffFromPostgres() {
      toPostgres.cut();
      await("postgres", "down");
    }
  }

  /**
   * Describes the gateways without starting them.
   *
   * @param settings more lines for their settings file
   */
  Deployment(RedisSetup redis, int gateways, String settings) {
    this(redis, null, gateways, settings);
  }

  /** With Citus, its coordinator is the deployment's PostgreSQL. */
  Deployment(RedisSetup redis, @Nullable TestCitus citus, int gateways, String settings) {
    this.redis = redis;
    this.citus = citus;
    this.postgres = citus == null ? TestPostgres.start() : citus.coordinator();
    this.nodes = Stream.generate(() -> newNode(settings)).limit(gateways).toList();
  }

  private GatewayNode newNode(String settings) {
    var toPostgres = TcpRelay.to(postgres);
    var toRedis = TcpRelay.to(redis.nodes().get(0).server());
    var gateway = GatewayProcess.of(toPostgres.url(), redis.url(toRedis));
    gateway.jvmFlags(ProductLog.FLAG);
    return new GatewayNode(gateway.config(WorkloadCounters.CONFIG + settings), toPostgres, toRedis);
  }

  Deployment start() {
    heal();
    return this;
  }

  RedisSetup redis() {
    return redis;
  }

  TestPostgres postgres() {
    return postgres;
  }

  List<TestPostgres> workers() {
    return citus == null ? List.of() : citus.workers();
  }

  Sql sql() {
    return postgres.sql();
  }

  List<GatewayNode> nodes() {
    return nodes;
  }

  List<Client> clients() {
    return nodes.stream().map(GatewayNode::client).toList();
  }

  /**
   * Stops the primary permanently and promotes the standby. The gateways have to find that out
   * themselves.
   */
  void promote(TestPostgres standby) {
    postgres.close();
    standby.promote();
    postgres = standby;
  }

  /** Runs {@code migrate --repartition} beside the gateways. */
  ChildProcess.Result repartition(int count) {
    return GatewayProcess.of(postgres.url(), redis.url(nodes.get(0).toRedis()))
        .config(WorkloadCounters.CONFIG + "redis: { partitions: " + count + " }")
        .run("migrate", "--repartition");
  }

  /** The number that PostgreSQL records. */
  int partitions() {
    return (int) sql().number("SELECT count(*) FROM tallygate.partitions");
  }

  void awaitEverywhere(String store, String state) {
    nodes.forEach(node -> node.await(store, state));
  }

  /**
   * Ends every fault, and waits until all gateways report both stores as up. A Redis that was
   * killed restarts empty.
   */
  void heal() {
    workers().forEach(Deployment::revive);
    revive(postgres);
    redis.heal();
    nodes.forEach(Deployment::revive);
    nodes.forEach(node -> node.gateway().awaitReady());
    awaitEverywhere("postgres", "up");
    awaitEverywhere("redis", "up");
    for (Client client : clients()) {
      Waiting.until(
          "no worker is down",
          DETECTION_TIMEOUT,
          () -> !client.status().body().containsKey("workersDown"));
    }
  }

  private static void revive(TestPostgres server) {
    server.thaw();
    if (server.process().isEmpty()) {
      server.restart();
    }
  }

  private static void revive(GatewayNode node) {
    node.toPostgres().release();
    node.toRedis().release();
    node.gateway().thaw();
    if (node.gateway().process().isEmpty()) {
      node.gateway().launch();
    }
  }

  @Override
  public void close() {
    for (GatewayNode node : nodes) {
      node.gateway().close();
      node.toPostgres().close();
      node.toRedis().close();
    }
    redis.close();
    postgres.close();
    workers().forEach(TestPostgres::close);
  }
}
