package io.tallygate.chaos;

import static io.tallygate.chaos.Fault.Destroys.GATEWAY_COPY;
import static io.tallygate.chaos.Fault.Destroys.NEITHER;
import static io.tallygate.chaos.Fault.Destroys.REDIS_COPY;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Deployment.GatewayNode;
import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.TcpRelay;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestRedis;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Draws faults at random from those that a deployment's topology allows. */
final class FaultPicker {
  private final Deployment deployment;
  private final Experiment experiment;
  private final Random random;

  FaultPicker(Deployment deployment, Experiment experiment, Random random) {
    this.experiment = experiment;
    this.deployment = deployment;
    this.random = random;
  }

  Fault next() {
    GatewayNode node = anyOf(deployment.nodes());
    Node master = anyOf(deployment.redis().masters());
    var all =
        Stream.of(
            ofGateway(node),
            ofPostgres(node),
            deployment.workers().isEmpty()
                ? ofDivergedDatabases()
                : ofWorker(anyOf(deployment.workers())),
            ofPartitions(node),
            ofRedis(master.server()),
            ofTopology(node, master));
    return anyOf(all.flatMap(List::stream).toList());
  }

  private static List<Fault> ofGateway(GatewayNode node) {
    return List.of(
        new Fault("gateway killed", GATEWAY_COPY, node.gateway()::kill),
        new Fault("gateway frozen", NEITHER, node.gateway()::freeze),
        new Fault(
            "gateway terminated",
            NEITHER,
            node.gateway()::signalTermination,
            node.gateway()::awaitExit));
  }

  private List<Fault> ofPostgres(GatewayNode node) {
    return List.of(
        new Fault("PostgreSQL crashed", NEITHER, deployment.postgres()::crash),
        new Fault("PostgreSQL frozen", NEITHER, deployment.postgres()::freeze),
        new Fault("PostgreSQL cut off from a gateway", NEITHER, node.toPostgres()::cut),
        new Fault(
            "PostgreSQL's replies lost",
            NEITHER,
            node.toPostgres()::holdReplies,
            node.toPostgres()::cut));
  }

  private List<Fault> ofWorker(TestPostgres worker) {
    return List.of(
        new Fault("worker crashed", NEITHER, worker::crash),
        new Fault("worker killed", NEITHER, worker::kill),
        new Fault("worker frozen", NEITHER, worker::freeze),
        new Fault(
            "Redis killed while a worker is down",
            REDIS_COPY,
            worker::crash,
            anyOf(deployment.redis().masters()).server()::kill));
  }

  /** The number changes back, because a second deployment must meet the first one's keys. */
  private List<Fault> ofPartitions(GatewayNode node) {
    int usual = deployment.partitions();
    int other = anyOf(List.of(2, 3, 7, 24));
    Runnable back = () -> repartition(usual);
    return List.of(
        new Fault("partitions changed", NEITHER, () -> repartition(other), back),
        new Fault(
            "partitions changed while a gateway is frozen",
            NEITHER,
            () -> {
              node.gateway().freeze();
              repartition(other);
            },
            () -> {
              node.gateway().thaw();
              back.run();
            }));
  }

  private void repartition(int count) {
    ChildProcess.Result result = deployment.repartition(count);
    assertThat(result.exitCode()).as(result.err()).isZero();
  }

  private List<Fault> ofDivergedDatabases() {
    var failover = new LaggingFailover(deployment, experiment, random);
    var unrelated = new SecondDeployment(deployment, false);
    var copy = new SecondDeployment(deployment, true);
    return List.of(
        new Fault("failover to a lagging standby", NEITHER, failover::begin, failover::end),
        new Fault("second deployment on the same Redis", NEITHER, unrelated::begin, unrelated::end),
        new Fault("copy of the database on the same Redis", NEITHER, copy::begin, copy::end));
  }

  /**
   * Freezing Redis may destroy its copy too, because a replica that lacks the latest writes may be
   * promoted meanwhile.
   */
  private List<Fault> ofRedis(TestRedis redis) {
    return List.of(
        new Fault("Redis killed", REDIS_COPY, redis::kill),
        new Fault("Redis frozen", REDIS_COPY, redis::freeze),
        new Fault("Redis flushed", REDIS_COPY, () -> redis.command("FLUSHALL")),
        new Fault("Redis back with an older copy", REDIS_COPY, redis::save, redis::restartFromSave),
        new Fault(
            "Redis killed while PostgreSQL is down",
            REDIS_COPY,
            deployment.postgres()::crash,
            redis::kill),
        new Fault("Redis scripts flushed", NEITHER, () -> redis.command("SCRIPT", "FLUSH")),
        withoutMemory("Redis out of memory", redis, "noeviction"),
        withoutMemory("Redis evicting", redis, "volatile-lru"));
  }

  private static Fault withoutMemory(String name, TestRedis redis, String policy) {
    return new Fault(
        name,
        NEITHER,
        () -> redis.command("CONFIG", "SET", "maxmemory-policy", policy, "maxmemory", 1),
        () -> redis.command("CONFIG", "SET", "maxmemory", 0));
  }

  private List<Fault> ofTopology(GatewayNode node, Node master) {
    if (deployment.redis() instanceof SentinelRedis redis) {
      return List.of(
          new Fault(
              "master killed and replaced", REDIS_COPY, () -> redis.failOver(TestRedis::kill)),
          new Fault("master deposed", REDIS_COPY, redis::switchMasters),
          new Fault("sentinel silent", NEITHER, redis::silenceSentinel));
    }
    if (deployment.redis() instanceof ClusterRedis cluster) {
      return List.of(
          new Fault(
              "master killed and replaced",
              REDIS_COPY,
              () -> cluster.failOver(master, TestRedis::kill)),
          new Fault("slot migrated", NEITHER, () -> cluster.migrateAnyPartition(master)));
    }
    TcpRelay relay = node.toRedis();
    return List.of(
        new Fault("Redis cut off from a gateway", NEITHER, relay::cut),
        new Fault("Redis's requests delayed", NEITHER, relay::hold),
        new Fault("Redis's replies lost", NEITHER, relay::holdReplies, relay::cut));
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
