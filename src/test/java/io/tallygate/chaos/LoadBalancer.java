package io.tallygate.chaos;

import static io.tallygate.app.dev.Loopback.HOST;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Processes;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * HAProxy in front of gateways, which need not be running yet. It sends requests to those that are
 * ready.
 */
final class LoadBalancer implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Splitter CELLS = Splitter.on(',');

  private final int port = Loopback.freePort();
  private final int statisticsPort = Loopback.freePort();
  private final Client client = new Client(port, statisticsPort, GatewayProcess.SERVICE_KEY, null);
  private final Process process;

  LoadBalancer(List<GatewayProcess> gateways) throws IOException {
    Path haproxy =
        Programs.find("haproxy")
            .orElseThrow(() -> new AssertionError("Found no haproxy: bin/test installs it"));
    Path folder = Cleanup.temporaryFolder();
    Path config = Files.writeString(folder.resolve("haproxy.cfg"), config(gateways));
    Path log = folder.resolve("haproxy.log");
    var command = new ProcessBuilder(haproxy.toString(), "-db", "-f", config.toString());
    command.environment().put("PUBLIC_ADDRESS", HOST + ":" + port);
    command.environment().put("STATISTICS_ADDRESS", HOST + ":" + statisticsPort);
    process = ChildProcess.start(command.redirectErrorStream(true).redirectOutput(log.toFile()));
    Waiting.until(
        "HAProxy listens",
        TIMEOUT,
        () -> !process.isAlive() || client.admin("GET", "/;csv").status() == 200);
    if (!process.isAlive()) {
      throw new AssertionError("HAProxy exited:\n" + Files.readString(log));
    }
  }

  /** Reaches the public listener of whichever gateway is next. */
  Client client() {
    return client;
  }

  /**
   * Waits until a health check has had this result. HAProxy treats a gateway as up until its first
   * check, so the status alone would not do.
   */
  void awaitChecked(GatewayProcess gateway, boolean ready) {
    Waiting.until(
        "HAProxy finds %s %s".formatted(name(gateway), ready ? "ready" : "not ready"),
        TIMEOUT,
        () ->
            ready
                ? statistic(gateway, "check_status").equals("L7OK")
                : statistic(gateway, "status").equals("DOWN"));
  }

  /** Waits until the gateway has answered this many more requests with success. */
  void awaitServed(GatewayProcess gateway, int requests) {
    long goal = served(gateway) + requests;
    Waiting.until(name(gateway) + " serves its share", TIMEOUT, () -> served(gateway) >= goal);
  }

  @Override
  public void close() {
    Processes.kill(process.toHandle());
  }

  private long served(GatewayProcess gateway) {
    return Long.parseLong(statistic(gateway, "hrsp_2xx"));
  }

  private String statistic(GatewayProcess gateway, String column) {
    var rows = client.admin("GET", "/;csv").text().lines().map(CELLS::splitToList).toList();
    var row = rows.stream().filter(cells -> cells.contains(name(gateway))).findFirst();
    return row.orElseThrow().get(rows.get(0).indexOf(column));
  }

  private static String config(List<GatewayProcess> gateways) throws IOException {
    var template = Resources.getResource(LoadBalancer.class, "haproxy.cfg");
    var config = new StringBuilder(Resources.toString(template, StandardCharsets.UTF_8));
    for (var gateway : gateways) {
      config.append(
          "  server %s %s:%d port %d\n"
              .formatted(name(gateway), HOST, gateway.port(), gateway.adminPort()));
    }
    return config.toString();
  }

  private static String name(GatewayProcess gateway) {
    return "gateway-" + gateway.port();
  }
}
