package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Access.Node;
import io.tallygate.testing.TestRedis;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nodes of a Redis Cluster die, swap roles, and trade slots. */
class ClusterTest extends Scenarios {
  private ClusterRedis cluster;

  @Override
  Deployment deploy() {
    cluster = new ClusterRedis(new Access.Open());
    cluster.heal();
    return new Deployment(cluster, 2, "").start();
  }

  @Test
  void deadNodeDegradesOnlyItsOwnPartitions() {
    Node doomed = cluster.holderOf(workload.largeTarget());
    var targets = IntStream.range(0, 30).mapToObj(i -> workload.prefix() + "read-" + i).toList();
    first.client().feed(targets, null);
    var elsewhere = targets.stream().filter(id -> !cluster.holderOf(id).equals(doomed)).toList();
    assertThat(elsewhere).isNotEmpty();
    trial.startTraffic();

    cluster.partnerOf(doomed).server().kill();
    doomed.server().kill();

    assertStays(
        "the other nodes are in use",
        Duration.ofSeconds(4),
        () -> first.client().feed(elsewhere, null).items().stream().allMatch(ClusterTest::isSure));
    assertThat(isDegraded(readLarge(first))).isTrue();
    trial.confirm(first.client(), workload.like());
    trial.verify();
  }

  @Test
  void gatewaysMoveToTheReplicaWhenAMasterDies() {
    Node master = cluster.holderOf(workload.largeTarget());
    trial.startTraffic();

    cluster.failOver(master, TestRedis::kill);

    deployment.awaitEverywhere("redis", "up");
    trial.verify();
    assertThat(trial.longestPause()).isLessThan(FALLBACK_LIMIT);
  }

  @Test
  void writesGoOnWhileASlotMigrates() {
    Node source = cluster.holderOf(workload.largeTarget());
    trial.startTraffic();

    cluster.migrate(source, workload.largeTarget(), trial::awaitProgress);

    trial.verify();
    assertThat(cluster.holderOf(workload.largeTarget())).isNotEqualTo(source);
    assertThat(workload.history().count(Fate.UNKNOWN)).isZero();
  }

  private static boolean isSure(JsonObject target) {
    return target.containsKey("counts") && !target.containsKey("degraded");
  }
}
