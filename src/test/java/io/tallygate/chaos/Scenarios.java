package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.chaos.Deployment.Site;
import io.tallygate.testing.Reply;
import io.tallygate.testing.TestRedis;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Tests that share one deployment. Each gets it healthy, and has targets of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Scenarios {
  static final long SEED = 1;
  static final int MAX_BACKLOG = 10_000;

  /** Twice the promised time in which writes go on without Redis. */
  static final Duration FALLBACK_LIMIT = Duration.ofSeconds(4);

  /** Started by the first test that needs it, and ended when the JVM exits. */
  private static @Nullable Deployment standard;

  Deployment deployment;
  Site first;
  Site second;
  Trial trial;
  Workload workload;

  /** Returns a running deployment of two gateways. Unless overridden, classes share one. */
  Deployment deploy() {
    return standard();
  }

  private static synchronized Deployment standard() {
    if (standard == null) {
      var settings = "redis: { maxBacklog: " + MAX_BACKLOG + " }";
      standard = new Deployment(new SingleRedis(new Access.Open()), 2, settings);
    }
    return standard.start();
  }

  @BeforeAll
  void startDeployment() {
    deployment = deploy();
    first = deployment.sites().get(0);
    second = deployment.sites().get(1);
  }

  @BeforeEach
  void startTrial() {
    trial = new Trial(deployment, SEED);
    workload = trial.workload();
  }

  @AfterEach
  void endFaults() {
    deployment.heal();
    trial.close();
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

  Reply readLarge(Site site) {
    return site.client().read(workload.largeTarget());
  }

  long storedViews() {
    return deployment.sql().count("post", workload.largeTarget(), "view");
  }

  /** Leaves acknowledged writes that only Redis and the first gateway have. */
  void writeWithoutPostgres() {
    trial.burst(first.client());
    trial.awaitDrained();
    deployment.sites().forEach(Site::cutOffFromPostgres);
    trial.confirm(first.client(), workload.like());
    trial.confirm(first.client(), workload.view());
    trial.burst(first.client());
  }

  static boolean isDegraded(Reply reply) {
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.body().getBoolean("degraded", false);
  }

  static void assertUnavailable(Reply reply) {
    assertThat(reply.status()).as(reply.text()).isEqualTo(503);
    assertThat(reply.headers().get("Retry-After")).isNotNull();
  }

  /** Fails unless the condition holds at every look, for this long. */
  static void assertStays(String description, Duration time, Supplier<Boolean> condition) {
    var watch = Stopwatch.createStarted();
    while (watch.elapsed().compareTo(time) < 0) {
      assertThat(condition.get()).as(description).isTrue();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }
}
