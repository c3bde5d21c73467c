package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Client;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.Reply;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.TestCitus;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Citus's workers fail, and are added. Skipped unless the local PostgreSQL has Citus. */
@RunsInBackground
@EnabledIf(
    value = "io.tallygate.testing.TestCitus#isInstalled",
    disabledReason = "the local PostgreSQL lacks Citus")
class CitusWorkerTest extends FaultTestBase {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private TestCitus citus;

  @Override
  Deployment deploy() {
    citus = TestCitus.start(2);
    return new Deployment(new SingleRedis(new RedisAccess.Open()), citus, 2, "").start();
  }

  @Test
  void aDeadWorkerFailsOnlyItsOwnTargets() {
    TestPostgres victim = citus.workers().get(0);
    List<String> own = targets(id -> citus.workerOf(id).equals(victim));
    List<String> others = targets(id -> !citus.workerOf(id).equals(victim));
    Client client = first.client();
    client.durable().react(own.get(0), "like", "before");

    client.durable().react(own.get(2), "like", "before");

    victim.crash();
    assertThat(client.react(own.get(0), "like", "cached").status()).isEqualTo(200);
    awaitWorkerMissed();

    assertThat(client.durable().react(others.get(0), "like", "during").count("like")).isOne();
    assertThat(
            deployment
                .sql()
                .number("SELECT value FROM tallygate.count_rows WHERE target = ?", others.get(0)))
        .isOne();
    assertThat(client.react(own.get(1), "like", "during").status()).isEqualTo(503);
    assertThat(client.durable().react(own.get(2), "like", "during").status()).isEqualTo(503);
    assertThat(client.feed(List.of(own.get(1), others.get(1)), "during").items())
        .extracting(item -> item.containsKey("counts"))
        .containsExactly(false, true);
    assertThat(client.status().body().getLong("backlog")).isPositive();
    second.gateway().restart();
    assertThat(second.client().read(others.get(0)).count("like")).isOne();

    deployment.heal();
    client.awaitDrained();
    assertThat(deployment.sql().count("post", own.get(0), "like")).isEqualTo(2);
    assertThat(client.read(own.get(0), "cached").mine()).containsExactly("like");
  }

  @Test
  void aMergeIncludesTheLikesThatWaitedForAWorker() {
    String id = deferALikeBy("waiting");
    String heir = id + "-heir";
    String path = "/admin/targets/post/" + id + "/merge";
    JsonObject into = JsonObject.of("into", heir);

    citus.workers().get(0).restart();
    Waiting.until(
        "the merge is accepted",
        TIMEOUT,
        () -> second.client().admin("POST", path, into).status() == 202);

    Waiting.until(
        "both likes have moved", TIMEOUT, () -> deployment.sql().count("post", heir, "like") == 2);
  }

  @Test
  void anEraseCoversTheLikesThatWaitedForAWorker() {
    String id = deferALikeBy("forgotten");
    Reply erase = first.client().admin("DELETE", "/admin/users/forgotten");
    assertThat(erase.status()).as(erase.text()).isEqualTo(202);

    deployment.heal();
    ReconcileJobs.awaitDone(first.client(), erase.headers().get("Location"));

    assertThat(deferredTargets()).isZero();
    assertThat(deployment.sql().count("post", id, "like")).isOne();
    assertThat(first.client().read(id, "forgotten").mine()).isEmpty();
  }

  @Test
  void thePartitionsChangeWhileAWorkerIsDown() {
    String id = deferALikeBy("waiting");
    int more = deployment.partitions() + 1;

    ChildProcess.Result result = deployment.repartition(more);

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(deployment.partitions()).isEqualTo(more);
    deployment.heal();
    first.client().awaitDrained();
    assertThat(deployment.sql().count("post", id, "like")).isEqualTo(2);
  }

  @Test
  void nothingIsLostWhenWorkersCrashAndFreezeUnderTraffic() {
    experiment.startTraffic();

    citus.workers().get(0).crash();
    experiment.awaitProgress();
    deployment.heal();
    citus.workers().get(1).freeze();
    Waiting.until(
        "the worker is missed",
        TIMEOUT,
        () -> first.client().status().body().containsKey("workersDown"));

    experiment.verify();
  }

  @Test
  void nothingIsLostWhenAWorkerJoinsUnderTraffic() {
    experiment.startTraffic();

    citus.addWorker();
    deployment
        .sql()
        .run(
            "SELECT rebalance_table_shards(rebalance_strategy => 'by_shard_count', shard_transfer_mode => 'block_writes')");

    experiment.verify();
    assertThat(
            deployment
                .sql()
                .number(
                    "SELECT count(DISTINCT nodeport) FROM citus_shards WHERE citus_table_type = 'distributed'"))
        .isEqualTo(3);
  }

  /**
   * Crashes a worker, and returns a post of it that has one stored like, and this user's deferred.
   */
  private String deferALikeBy(String user) {
    TestPostgres victim = citus.workers().get(0);
    String id = targets(each -> citus.workerOf(each).equals(victim)).get(0);
    assertThat(first.client().durable().react(id, "like", "before").status()).isEqualTo(200);
    victim.crash();
    assertThat(first.client().react(id, "like", user).status()).isEqualTo(200);
    awaitWorkerMissed();
    Waiting.until("the like is deferred", TIMEOUT, () -> deferredTargets() > 0);
    return id;
  }

  private long deferredTargets() {
    return deployment.sql().number("SELECT count(*) FROM tallygate.deferred_changes");
  }

  private void awaitWorkerMissed() {
    for (Client each : deployment.clients()) {
      Waiting.until(
          "the worker is missed", TIMEOUT, () -> each.status().body().containsKey("workersDown"));
    }
  }

  private List<String> targets(Predicate<String> wanted) {
    return IntStream.range(0, 1000)
        .mapToObj(n -> workload.prefix() + "alone-" + n)
        .filter(wanted)
        .limit(3)
        .toList();
  }
}
