package io.tallygate.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.LoggerContext;
import com.google.common.net.HostAndPort;
import io.tallygate.app.dev.DemoPage;
import io.tallygate.app.dev.DevServers;
import io.tallygate.config.HostAndPortParser;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.Settings;
import io.tallygate.config.SettingsException;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.TargetType;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a gateway that needs no credentials, on a private Redis and PostgreSQL. */
@Command(
    name = "dev",
    description = "Starts a private Redis and PostgreSQL on loopback, then serves.")
final class DevCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the data stays (default: ${DEFAULT-VALUE}).")
  private Path data = Path.of(".tallygate");

  @Override
  public Integer call() {
    var variables = new HashMap<>(System.getenv());
    variables
        .keySet()
        .removeIf(name -> name.matches("TALLYGATE_(POSTGRES|POSTGRES_REPLICA|REDIS)_URL(_FILE)?"));
    Settings given = Settings.load(variables);
    requireLoopback("listen", given.listen());
    requireLoopback("adminListen", given.adminListen());
    DevServers servers = DevServers.start(data);
    try {
      variables.put("TALLYGATE_POSTGRES_URL", servers.postgresUrl());
      variables.put("TALLYGATE_REDIS_URL", servers.redisUrl());
      LiveSettings settings = LiveSettings.loadForDev(variables, DemoPage.TYPES);
      return ServeCommand.untilStopped(
          settings, true, () -> welcome(settings.get()), () -> stop(servers));
    } finally {
      stop(servers);
    }
  }

  /** Stops logging first, because the health probes still run and would report an outage. */
  private static void stop(DevServers servers) {
    if (LoggerFactory.getILoggerFactory() instanceof LoggerContext log) {
      log.stop();
    }
    // The PostgreSQL client prints to stderr if the server shuts down during a query.
    PrintStream errors = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    try {
      servers.close();
    } finally {
      System.setErr(errors);
    }
  }

  private static void requireLoopback(String setting, HostAndPort address) {
    if (!HostAndPortParser.isLoopback(address)) {
      String why = "dev asks for no credentials, so it listens on loopback only";
      throw new SettingsException(setting + " is \"" + address + "\": " + why);
    }
  }

  private static void welcome(Settings settings) {
    System.out.println("\nTallygate is ready. Ctrl-C stops it, and keeps the data.");
    System.out.println("The demo is at http://" + settings.listen() + "/demo");
    System.out.println("The console is at http://" + settings.adminListen() + "/");
    for (TargetType type : settings.types().all()) {
      for (Counter counter : type.counters()) {
        if (counter.kind() == CounterKind.REACTION) {
          String path = "/v1/targets/" + type.name() + "/42/reactions/" + counter.name();
          System.out.printf(
              "Make a like:%n%n  curl -X PUT 'http://%s%s?user=ada'%n%n", settings.listen(), path);
          return;
        }
      }
    }
  }
}
