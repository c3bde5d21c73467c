package io.tallygate.testing;

import static io.tallygate.app.dev.Loopback.HOST;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A gateway in a child JVM. Its settings file and log stay under {@code target/gateways}.
 *
 * <p>Changed settings take effect at the next start or command.
 */
public final class GatewayProcess implements Server {
  public static final String SERVICE_KEY = "test-service-key-5f0c1d7e9a3b46c28d14";
  public static final String ADMIN_KEY = "test-admin-key-b82e6a40c7d9415f93a0e6";
  public static final String DEFAULT_CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote }
          dislike: { kind: reaction, group: vote }
          collect: { kind: reaction }
          view:    { kind: tally }
      """;

  private static final Duration START_TIMEOUT = Duration.ofSeconds(90);
  private static final Duration EXIT_TIMEOUT = Duration.ofMinutes(2);

  private final int port = Loopback.freePort();
  private final int adminPort = Loopback.freePort();
  private final Client client = new Client(port, adminPort, SERVICE_KEY, ADMIN_KEY);
  private final Path folder = Path.of("target", "gateways", "" + port).toAbsolutePath();
  private final Path logFile = folder.resolve("gateway.log");
  private final Map<String, String> environment = new HashMap<>();
  private final List<String> jvmFlags = new ArrayList<>();
  private Jvm jvm = Jvm.ofClass("io.tallygate.app.cli.Main");
  private volatile @Nullable Process process;

  private GatewayProcess() {
    Cleanup.delete(folder);
  }

  /** Describes a gateway without starting it. With a null Redis, PostgreSQL serves alone. */
  public static GatewayProcess of(String postgresUrl, @Nullable String redisUrl) {
    var gateway = new GatewayProcess();
    return gateway
        .config(DEFAULT_CONFIG)
        .setting("TALLYGATE_LISTEN", HOST + ":" + gateway.port)
        .setting("TALLYGATE_ADMIN_LISTEN", HOST + ":" + gateway.adminPort)
        .setting("TALLYGATE_POSTGRES_URL", postgresUrl)
        .setting("TALLYGATE_REDIS_URL", redisUrl)
        .setting("TALLYGATE_SERVICE_KEYS", SERVICE_KEY)
        .setting("TALLYGATE_ADMIN_KEYS", ADMIN_KEY);
  }

  /**
   * Replaces the settings file. The nightly reconcile is turned off unless the file mentions it, so
   * that no test depends on the time of day.
   */
  public GatewayProcess config(String yaml) {
    var text = yaml.contains("reconcile:") ? yaml : yaml + "\nreconcile: { at: off }\n";
    try {
      var file = Files.createDirectories(folder).resolve("tallygate.yaml");
      return setting("TALLYGATE_CONFIG", Files.writeString(file, text).toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sets an environment variable, or removes it for null. */
  public GatewayProcess setting(String variable, @Nullable String value) {
    environment.compute(variable, (same, old) -> value);
    return this;
  }

  public GatewayProcess jvmFlags(String... flags) {
    jvmFlags.addAll(List.of(flags));
    return this;
  }

  /** Runs another program in place of the test class path's gateway, such as the built jar. */
  public GatewayProcess jvm(Jvm other) {
    jvm = other;
    return this;
  }

  /** Starts {@code serve}, and waits until it is ready. */
  public GatewayProcess start() {
    return launch().awaitReady();
  }

  /** Starts {@code serve} without waiting, so that several gateways can start at once. */
  public GatewayProcess launch() {
    kill();
    var output = Redirect.appendTo(logFile.toFile());
    process = ChildProcess.start(command("serve").redirectErrorStream(true).redirectOutput(output));
    return this;
  }

  public GatewayProcess awaitReady() {
    var description = "the gateway that logs to " + logFile + " is ready";
    Waiting.until(description, START_TIMEOUT, () -> !process.isAlive() || client.isReady());
    if (!process.isAlive()) {
      throw new AssertionError("The gateway exited with " + process.exitValue() + ":\n" + log());
    }
    return this;
  }

  /** Kills the gateway if it runs, and starts it on the same ports. */
  public void restart() {
    start();
  }

  /** Sends SIGTERM without waiting. */
  public void signalTermination() {
    process.destroy();
  }

  /** Sends SIGTERM, and returns the exit code. */
  public int terminate() {
    signalTermination();
    return awaitExit();
  }

  public int awaitExit() {
    return ChildProcess.awaitExit(process, EXIT_TIMEOUT);
  }

  /** Runs a command such as {@code migrate} to its end, with this gateway's settings. */
  public ChildProcess.Result run(String... arguments) {
    return run(EXIT_TIMEOUT, arguments);
  }

  public ChildProcess.Result run(Duration timeout, String... arguments) {
    return ChildProcess.run(command(arguments), timeout);
  }

  public ChildProcess.Result runWithInput(Path input, String... arguments) {
    return ChildProcess.run(command(arguments).redirectInput(input.toFile()), EXIT_TIMEOUT);
  }

  public Client client() {
    return client;
  }

  /** Returns all that {@code serve} has printed, across restarts. */
  public String log() {
    try {
      return new String(Files.readAllBytes(logFile), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int port() {
    return port;
  }

  public int adminPort() {
    return adminPort;
  }

  @Override
  public String url() {
    return "http://" + HOST + ":" + port;
  }

  @Override
  public Optional<ProcessHandle> process() {
    return Optional.ofNullable(process).map(Process::toHandle).filter(ProcessHandle::isAlive);
  }

  @Override
  public void close() {
    kill();
  }

  private ProcessBuilder command(String... arguments) {
    var command = jvm.command(jvmFlags, arguments);
    command.environment().keySet().removeIf(name -> name.startsWith("TALLYGATE_"));
    command.environment().putAll(environment);
    return command;
  }
}
