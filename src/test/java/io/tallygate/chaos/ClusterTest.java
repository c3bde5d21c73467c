package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.TestRedis;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nodes of a Redis Cluster die, swap roles, and trade slots. */
class ClusterTest extends FaultTestBase {
  private ClusterRedis cluster;

  @Override
  Deployment deploy() {
    cluster = new ClusterRedis(new RedisAccess.Open());
    cluster.heal();
    return new Deployment(cluster, 2, "").start();
  }

  @Test
  void deadNodeDegradesOnlyItsOwnPartitions() {
    Node failing = cluster.holderOf(workload.largeTarget());
    var targets = IntStream.range(0, 30).mapToObj(i -> workload.prefix() + "read-" + i).toList();
    first.client().feed(targets, null);
    var elsewhere = targets.stream().filter(id -> !cluster.holderOf(id).equals(failing)).toList();
    assertThat(elsewhere).isNotEmpty();
    experiment.startTraffic();

    cluster.partnerOf(failing).server().kill();
    failing.server().kill();

    assertStays(
        "the other nodes are in use",
        Duration.ofSeconds(4),
        () ->
            first.client().feed(elsewhere, null).items().stream()
                .allMatch(ClusterTest::isNotDegraded));
    assertThat(isDegraded(readLarge(first))).isTrue();
    experiment.confirm(first.client(), workload.like());
    experiment.verify();
  }

  @Test
  void gatewaysMoveToTheReplicaWhenAMasterDies() {
    Node master = cluster.holderOf(workload.largeTarget());
    experiment.startTraffic();

    cluster.failOver(master, TestRedis::kill);

    deployment.awaitEverywhere("redis", "up");
    experiment.verify();
    assertThat(experiment.longestPause()).isLessThan(MAX_FALLBACK_PAUSE);
  }

  @Test
  void writesGoOnWhileASlotMigrates() {
    Node source = cluster.holderOf(workload.largeTarget());
    experiment.startTraffic();

    cluster.migrate(source, workload.largeTarget(), experiment::awaitProgress);

    experiment.verify();
    assertThat(cluster.holderOf(workload.largeTarget())).isNotEqualTo(source);
    assertThat(workload.history().count(ClientOutcome.UNKNOWN)).isZero();
  }

  private static boolean isNotDegraded(JsonObject target) {
    return target.containsKey("counts") && !target.containsKey("degraded");
  }
}
