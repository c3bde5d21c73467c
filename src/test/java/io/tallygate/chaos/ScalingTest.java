package io.tallygate.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Adds, removes and replaces gateway processes as an autoscaler and a rollout do with pods. No
 * request is retried, so every failure shows.
 */
@Tag("slow")
class ScalingTest {
  private static final BackgroundTraffic.Load LOAD = new BackgroundTraffic.Load(400, 4, 5);
  private static final int REQUESTS_PER_GATEWAY = 40;

  private final String database = TestServers.newDatabase();
  private final String redis = TestServers.newRedis();
  private final List<GatewayProcess> gateways = Stream.generate(this::gateway).limit(5).toList();
  private final Workload workload = new Workload();

  @AfterEach
  void killGateways() {
    gateways.forEach(GatewayProcess::close);
  }

  @Test
  void scalingUpAndDownAndARolloutFailNoRequestAndLoseNoWrite() throws IOException {
    long seed = new Random().nextLong();
    System.out.println("Seed " + seed);
    var first = gateways.get(0).start();
    var added = gateways.subList(1, 4);
    var successor = gateways.get(4);

    try (var proxy = new LoadBalancer(gateways)) {
      gateways.forEach(gateway -> proxy.awaitChecked(gateway, gateway.equals(first)));
      var traffic = new BackgroundTraffic(workload, List.of(proxy.client()), LOAD, seed);
      try (traffic) {
        proxy.awaitServed(first, REQUESTS_PER_GATEWAY);
        added.forEach(gateway -> add(proxy, gateway));
        remove(added);
        add(proxy, successor);
        remove(List.of(first));
        proxy.awaitServed(successor, REQUESTS_PER_GATEWAY);
      }
    }

    History history = workload.history();
    System.out.println(history.count(ClientOutcome.CONFIRMED) + " writes confirmed");
    assertThat(history.count(ClientOutcome.UNKNOWN) + history.count(ClientOutcome.REFUSED))
        .as("failed writes, with the logs %s", gateways.stream().map(GatewayProcess::log).toList())
        .isZero();
    successor.client().awaitDrained();
    var checker =
        new ConsistencyChecker(history, StoredState.read(new Sql(database), workload.prefix()));
    assertThat(checker.check(List.of(successor.client())).cases()).isEmpty();
  }

  private GatewayProcess gateway() {
    return GatewayProcess.of(database, redis)
        .jvmFlags(ProductLog.FLAG)
        .config(WorkloadCounters.CONFIG + "shutdownDelay: 2s\n");
  }

  /**
   * Gateways are added one at a time. Pods have CPU of their own, but these processes would starve
   * each other if they started together.
   */
  private static void add(LoadBalancer proxy, GatewayProcess joining) {
    proxy.awaitServed(joining.start(), REQUESTS_PER_GATEWAY);
  }

  private static void remove(List<GatewayProcess> leaving) {
    leaving.forEach(GatewayProcess::signalTermination);
    for (var gateway : leaving) {
      gateway.awaitExit();
      assertThat(gateway.log()).contains("Stopped, with everything stored");
    }
  }
}
