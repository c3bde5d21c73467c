package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Deployment.GatewayNode;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The number of partitions changes while two gateways serve from a Redis Cluster. */
@RunsInBackground
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RepartitionTest extends FaultTestBase {
  private static final Duration TIMEOUT = Duration.ofSeconds(40);

  @Override
  Deployment deploy() {
    var cluster = new ClusterRedis(new RedisAccess.Open());
    cluster.heal();
    return new Deployment(cluster, 2, "").start();
  }

  @Test
  void aSplitTargetAndAFrozenGatewayFollowTwoChangesAtOnce() {
    String id = workload.largeTarget();
    assertThat(RandomResharder.setShards(first.client(), id, 3).status()).isEqualTo(200);
    experiment.startTraffic();

    second.gateway().freeze();
    var results = Concurrently.start(2, each -> deployment.repartition(each == 0 ? 30 : 48)).join();
    second.gateway().thaw();

    assertThat(results)
        .allSatisfy(result -> assertThat(result.exitCode()).as(result.err()).isZero());
    assertThat(deployment.partitions()).isIn(30, 48);
    awaitPartitions(deployment.partitions());
    experiment.verify();
    assertThat(RandomResharder.shardsOf(second.client(), id)).isEqualTo(3);
    assertThat(deployment.redis().masters())
        .allMatch(node -> !node.command("KEYS", "*:t:*/*:" + id).isBlank());
  }

  @Test
  void aBacklogThatOnlyAnUnavailableRedisHasIsStoredFirst() throws SQLException {
    String id = "own-" + workload.prefix();
    int before = deployment.partitions();
    List<TestRedis> masters =
        deployment.redis().masters().stream().map(master -> master.server()).toList();
    first.client().read(id);
    second.gateway().freeze();
    try (var lock = StoreBackdoor.blockWrites(deployment.sql())) {
      BulkLikes.byFans(first.client(), id, 0, 50);
      lock.awaitWaiter();
      first.gateway().kill();
    }
    masters.forEach(TestRedis::freeze);

    // As if the gateway had begun a change just before it died.
    deployment
        .sql()
        .run("INSERT INTO tallygate.repartitioning (old_count, new_count) VALUES (?, 3)", before);
    deployment.sql().run("UPDATE tallygate.partitions SET live = false");
    second.gateway().thaw();
    second.await("redis", "down");
    second.await("postgres", "up");
    assertThat(isDegraded(second.client().react(id, "like", "meanwhile"))).isTrue();
    assertThat(deployment.partitions()).isEqualTo(before);
    masters.forEach(TestRedis::thaw);

    Waiting.until("the partitions have changed", TIMEOUT, () -> deployment.partitions() == 3);
    assertThat(deployment.sql().count("post", id, "like")).isEqualTo(51);
    deployment.heal();
    awaitPartitions(3);
  }

  @Test
  void nothingChangesWhileAGatewayOfTheFirstReleaseRuns() {
    int before = deployment.partitions();
    var sql = deployment.sql();
    sql.run(
        "INSERT INTO tallygate.gateways (id, seen_at, stored_before, kept) VALUES (gen_random_uuid(), now(), now(), 0)");

    ChildProcess.Result result = deployment.repartition(7);
    sql.run("DELETE FROM tallygate.gateways WHERE events IS NULL");

    assertThat(result.exitCode()).isOne();
    assertThat(result.err()).hasLineCount(1).contains("version 0.1");
    assertThat(sql.number("SELECT count(*) FROM tallygate.partitions WHERE live"))
        .isEqualTo(before);
  }

  /** This comes last, because it leaves the gateways set to a number. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aRollingRestartChangesTheNumberOnceNoGatewayIsSetToAnother() {
    experiment.startTraffic();

    restart(first, 9);
    awaitPartitions(9);
    restart(second, 2);
    assertStays("the number", Duration.ofSeconds(2), () -> deployment.partitions() == 9);
    assertThat(second.gateway().log()).contains("stays 9 instead of 2");
    restart(first, 2);

    awaitPartitions(2);
    experiment.verify();
  }

  private static void restart(GatewayNode node, int partitions) {
    node.gateway().terminate();
    node.gateway()
        .config(WorkloadCounters.CONFIG + "redis: { partitions: " + partitions + " }")
        .start();
  }

  /** Waits until every gateway uses this many partitions, and Redis has no key of any others. */
  private void awaitPartitions(int count) {
    Waiting.until(
        "every gateway uses " + count + " partitions",
        TIMEOUT,
        () ->
            deployment.clients().stream()
                .allMatch(client -> client.status().body().getInteger("partitions") == count));
    Waiting.until(
        "the old keys are gone",
        TIMEOUT,
        () ->
            deployment.redis().masters().stream()
                .flatMap(master -> master.command("KEYS", "*").lines())
                .allMatch(key -> key.isBlank() || key.contains("/" + count + ".")));
  }
}
