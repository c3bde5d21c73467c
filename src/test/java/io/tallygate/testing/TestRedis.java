package io.tallygate.testing;

import static io.tallygate.app.dev.Loopback.HOST;

import io.tallygate.app.dev.LocalRedis;
import io.tallygate.app.dev.Loopback;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A local Redis for one test. It writes nothing to disk unless told to {@link #save}. */
public final class TestRedis implements Server {

  private final Path folder = Cleanup.temporaryFolder();
  private final LocalRedis redis;
  private final Optional<String> password;

  private TestRedis(List<String> settings) {
    redis = new LocalRedis(folder, join(settings, "repl-diskless-sync-delay 0"));
    password =
        settings.stream()
            .filter(line -> line.startsWith("requirepass "))
            .map(line -> line.substring(line.indexOf(' ') + 1))
            .findFirst();
  }

  /** Starts a server with these lines of {@code redis.conf}, such as {@code "maxmemory 8mb"}. */
  public static TestRedis start(String... settings) {
    return start(List.of(settings));
  }

  private static TestRedis start(List<String> settings) {
    var server = Cleanup.atExit(new TestRedis(settings));
    server.redis.start();
    return server;
  }

  /** Starts a cluster node that knows no other and holds no slots. */
  public static TestRedis startClusterNode(String... settings) {
    var cluster =
        List.of(
            "cluster-enabled yes",
            "cluster-port " + Loopback.freePort(),
            "cluster-node-timeout 2000",
            "cluster-require-full-coverage no");
    return start(join(cluster, settings));
  }

  /**
   * Starts a sentinel with a quorum of one, which replaces this server after a second of silence.
   */
  public TestRedis startSentinel(String masterName, String... settings) {
    var sentinel =
        List.of(
            "sentinel monitor %s %s %s 1".formatted(masterName, HOST, port()),
            "sentinel down-after-milliseconds " + masterName + " 1000",
            "sentinel failover-timeout " + masterName + " 5000");
    return start(join(sentinel, settings));
  }

  @Override
  public int port() {
    return redis.port();
  }

  /** Returns {@code host:port}, as cluster and sentinel URLs list it. */
  public String address() {
    return HOST + ":" + port();
  }

  @Override
  public String url() {
    return "redis://" + password.map(secret -> "default:" + secret + "@").orElse("") + address();
  }

  @Override
  public Optional<ProcessHandle> process() {
    return redis.process();
  }

  /** Sends one command, as {@link RedisCommands#text} does. */
  public String command(Object... words) {
    return new RedisCommands(url()).text(words);
  }

  /** Writes the copy that {@link #restartFromSave} comes back with. */
  public void save() {
    command("SAVE");
  }

  /** Kills the server if it runs, and starts it on the same port with no data. */
  public void restartEmpty() {
    kill();
    Cleanup.delete(folder.resolve("dump.rdb"));
    Cleanup.delete(folder.resolve("appendonlydir"));
    redis.start();
  }

  /** Kills the server if it runs, and starts it on the same port with what it last saved. */
  public void restartFromSave() {
    kill();
    redis.start();
  }

  @Override
  public void close() {
    kill();
    Cleanup.delete(folder);
  }

  private static List<String> join(List<String> first, String... more) {
    return Stream.concat(first.stream(), Stream.of(more)).toList();
  }
}
