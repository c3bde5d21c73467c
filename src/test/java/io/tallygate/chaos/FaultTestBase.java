package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.chaos.Deployment.GatewayNode;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TestRedis;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/**
 * The base of fault tests that share one deployment. Each test starts with the deployment healthy,
 * and writes to targets of its own.
 */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FaultTestBase {
  static final long SEED = 1;
  static final int MAX_BACKLOG = 10_000;

  /** Twice the time within which writes are guaranteed to resume after Redis fails. */
  static final Duration MAX_FALLBACK_PAUSE = Duration.ofSeconds(4);

  /** Started by the first test that needs it, and ended when the JVM exits. */
  private static @Nullable Deployment standard;

  Deployment deployment;
  GatewayNode first;
  GatewayNode second;
  Experiment experiment;
  Workload workload;

  /** Returns a running deployment of two gateways. Unless overridden, classes share one. */
  Deployment deploy() {
    return standard();
  }

  private static synchronized Deployment standard() {
    if (standard == null) {
      var settings = "redis: { maxBacklog: " + MAX_BACKLOG + " }";
      standard = new Deployment(new SingleRedis(new RedisAccess.Open()), 2, settings);
    }
    return standard.start();
  }

  @BeforeAll
  void startDeployment() {
    deployment = deploy();
    first = deployment.nodes().get(0);
    second = deployment.nodes().get(1);
  }

  @BeforeEach
  void startExperiment() {
    experiment = new Experiment(deployment, SEED);
    workload = experiment.workload();
  }

  @AfterEach
  void endFaults() {
    deployment.heal();
    experiment.close();
  }

  @AfterAll
  void stopDeployment() {
    if (!deployment.equals(standard)) {
      deployment.close();
    }
  }

  /** The server of a deployment that has only one. */
  TestRedis redis() {
    return Iterables.getOnlyElement(deployment.redis().nodes()).server();
  }

  Reply readLarge(GatewayNode node) {
    return node.client().read(workload.largeTarget());
  }

  long storedViews() {
    return deployment.sql().count("post", workload.largeTarget(), "view");
  }

  /** Leaves acknowledged writes that only Redis and the first gateway have. */
  void writeWithoutPostgres() {
    experiment.burst(first.client());
    experiment.awaitDrained();
    deployment.nodes().forEach(GatewayNode::cutOffFromPostgres);
    experiment.confirm(first.client(), workload.like());
    experiment.confirm(first.client(), workload.view());
    experiment.burst(first.client());
  }

  static boolean isDegraded(Reply reply) {
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.body().getBoolean("degraded", false);
  }

  static void assertUnavailable(Reply reply) {
    assertThat(reply.status()).as(reply.text()).isEqualTo(503);
    assertThat(reply.headers().get("Retry-After")).isNotNull();
  }

  /** Polls the condition for this long, and fails if it is ever false. */
  static void assertStays(String description, Duration time, Supplier<Boolean> condition) {
    var stopwatch = Stopwatch.createStarted();
    while (stopwatch.elapsed().compareTo(time) < 0) {
      assertThat(condition.get()).as(description).isTrue();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }
}
