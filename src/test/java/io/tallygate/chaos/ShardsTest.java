package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Counter;
import io.tallygate.model.Target;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TestStore;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Targets are split across the nodes of a Redis Cluster, and merged again. */
class ShardsTest extends FaultTestBase {
  private static final Duration TIMEOUT = Duration.ofSeconds(40);

  private ClusterRedis cluster;

  @Override
  Deployment deploy() {
    cluster = new ClusterRedis(new RedisAccess.Open());
    cluster.heal();
    return new Deployment(
            cluster, 2, "sharding: { writesPerShard: 800, splitAfter: 2s, mergeAfter: 2s }")
        .start();
  }

  /**
   * Sets the number of shards of a target that the workload's checker ignores, and returns its id.
   */
  private String split(int shards) {
    String id = "own-" + workload.prefix();
    assertThat(RandomResharder.setShards(first.client(), id, shards).status()).isEqualTo(200);
    return id;
  }

  @Test
  void consecutiveUserIdsSpreadEvenlyOverAllNodes() {
    String id = split(3);

    BulkLikes.byFans(second.client(), id, 0, 1500);

    experiment.awaitDrained();
    var shares =
        "SELECT value FROM tallygate.shard_counts, tallygate.layouts WHERE shard = ANY (shards) AND target = ?";
    assertThat(deployment.sql().column(shares, id))
        .hasSize(3)
        .allMatch(share -> Math.abs(Long.parseLong(share) - 500) < 100);
    assertThat(cluster.masters()).allMatch(node -> !node.command("KEYS", "*/*:" + id).isBlank());
    assertThat(RandomResharder.shardsOf(second.client(), id)).isEqualTo(3);
    assertThat(first.client().read(id).count("like")).isEqualTo(1500);
  }

  @Test
  void callersSeeTheSameUnderEveryLayout() {
    String id = split(1);
    Client client = second.client();
    int round = 0;
    for (int shards : List.of(4, 2, 64, 1)) {
      round++;
      assertThat(BulkLikes.byFans(client, id, 0, 100 * round)).isEqualTo(100);
      assertThat(client.add(id, "view", 5, "key-" + round).changed()).isTrue();
      client.call("POST", client.target(id) + "/comments?user=ada", JsonObject.of("text", "hi"));
      assertThat(first.client().read(id).count("comment")).isEqualTo(round);

      split(shards);

      assertThat(client.add(id, "view", 5, "key-" + round).changed()).isFalse();
      assertThat(client.add(id, "view", 6, "key-1").code()).isEqualTo("key_reused");
      Reply read = first.client().read(id, BulkLikes.fan(7));
      assertThat(isDegraded(read)).isFalse();
      assertThat(read.mine()).containsExactly("like");
      assertThat(List.of(read.count("like"), read.count("view"), read.count("comment")))
          .containsExactly(100L * round, 5L * round, (long) round);
      assertThat(deployment.sql().count("post", id, "like")).isEqualTo(100L * round);
      assertThat(client.call("GET", client.target(id) + "/reactions/like").items()).hasSize(50);
    }
  }

  @Test
  void theSumOfTheShardsStaysInRange() {
    String id = split(3);

    assertThat(first.client().add(id, "view", Counter.MAX_COUNT - 1).status()).isEqualTo(200);
    assertThat(second.client().read(id).count("view")).isEqualTo(Counter.MAX_COUNT - 1);

    assertThat(Stream.generate(() -> second.client().add(id, "view", 1).status()).limit(4))
        .containsExactly(200, 422, 422, 422);
  }

  @Test
  void reshardingUnderTrafficFailsNoWriteAndLowersNoCount() {
    String large = workload.largeTarget();
    experiment.startTraffic();

    try (var resharder =
        new RandomResharder(workload, deployment.clients(), Duration.ofMillis(100), SEED)) {
      for (int n = 0; resharder.changes() < 15; n++) {
        Reply before = deployment.clients().get(n % 2).read(large);
        experiment.confirm(deployment.clients().get(n % 2), workload.view());
        Reply after = deployment.clients().get((n + 1) % 2).read(large);
        if (!isDegraded(before) && !isDegraded(after)) {
          assertThat(after.count("view")).isGreaterThan(before.count("view"));
        }
      }
    }

    experiment.verify();
    assertThat(workload.history().count(ClientOutcome.UNKNOWN)).isZero();
  }

  @Test
  void theReconcilerRepairsASplitTargetOnlyIfItIsWrong() {
    RandomResharder.setShards(first.client(), workload.largeTarget(), 3);
    experiment.startTraffic();
    assertThat(ReconcileJobs.run(first.client()).getLong("repaired")).isZero();
    experiment.awaitDrained();

    deployment
        .sql()
        .run(
            "UPDATE tallygate.count_rows SET value = value + 9 WHERE target = ? AND counter = ?",
            workload.largeTarget(),
            TestStore.LIKE.id());

    assertThat(ReconcileJobs.run(first.client()).getLong("repaired")).isPositive();
    experiment.verify();
  }

  @Test
  void reshardingThatADeadGatewayBeganIsFinished() {
    // A gateway that runs this code for the first time may take longer than a request can wait.
    String warmUp = split(2);
    deployment.clients().forEach(client -> BulkLikes.byFans(client, warmUp, 0, 500));
    experiment.startTraffic();
    var begin =
        """
        WITH begun AS (
          INSERT INTO tallygate.layouts (target, type, shards, next, automatic, since)
          VALUES (?, ?, '{0}', ARRAY[nextval('tallygate.shard_numbers') * 1024, nextval('tallygate.shard_numbers') * 1024 + 9], false, now())
          RETURNING type, target)
        INSERT INTO tallygate.repair_markers (partition, type, target) SELECT ?, type, target FROM begun
        """;
    Target target = TestStore.POST.target(workload.largeTarget());

    deployment.sql().run(begin, target.id(), target.type(), target.partitionHash() % 16);

    Waiting.until(
        "it is split", TIMEOUT, () -> RandomResharder.shardsOf(first.client(), target.id()) == 2);
    experiment.verify();
    assertThat(workload.history().count(ClientOutcome.UNKNOWN)).isZero();
  }

  @Test
  void reshardingSkipsAFrozenNodeWhoseOldShardsHealLater() {
    RandomResharder.setShards(first.client(), workload.largeTarget(), 3);
    experiment.startTraffic();
    cluster.masters().get(0).server().freeze();

    assertThat(RandomResharder.setShards(second.client(), workload.largeTarget(), 2).status())
        .isEqualTo(200);

    experiment.awaitProgress();
    experiment.verify();
  }

  @Test
  void aHotTargetIsSplitAndLaterMergedAutomatically() {
    String id = split(1);
    var fans = new AtomicInteger();

    Waiting.until(
        "it is split",
        TIMEOUT,
        () -> {
          deployment
              .clients()
              .forEach(client -> BulkLikes.byFans(client, id, fans.get(), fans.addAndGet(500)));
          return RandomResharder.shardsOf(first.client(), id) > 1;
        });

    assertThat(RandomResharder.shardsOf(first.client(), id))
        .isLessThanOrEqualTo(cluster.masters().size());
    assertThat(second.client().status().body().getJsonArray("hottest").getJsonObject(0).getMap())
        .containsEntry("type", "post")
        .containsEntry("id", id)
        .containsKeys("rate", "shards");
    Waiting.until("it is merged", TIMEOUT, () -> RandomResharder.shardsOf(first.client(), id) == 1);
    assertThat(second.client().read(id).count("like")).isEqualTo(fans.get());
  }
}
