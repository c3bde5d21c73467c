package io.tallygate.chaos;

import static java.util.stream.Collectors.joining;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.TestRedis;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How gateways connect to Redis: in plain text with no password, or over TLS as a restricted user.
 */
sealed interface RedisAccess {
  /**
   * A Redis server, with the port that gateways and other servers connect to. That may be its TLS
   * port, while the test itself always uses the plain one.
   */
  record Node(TestRedis server, int port) {
    String address() {
      return Loopback.HOST + ":" + port;
    }

    boolean isRunning() {
      return server.process().isPresent();
    }

    String command(Object... words) {
      return server.command(words);
    }

    boolean isMaster() {
      return isRunning() && command("ROLE").startsWith("master");
    }

    boolean isSyncedReplica() {
      return isRunning() && command("INFO", "replication").contains("master_link_status:up");
    }
  }

  /** Starts a server that holds data. The launcher receives its lines of {@code redis.conf}. */
  Node start(Function<String[], TestRedis> launcher, String... settings);

  Node startSentinel(String masterName, String... settings);

  /**
   * Returns the part of the gateways' URL before the hosts. {@code mode} is the scheme's suffix,
   * such as {@code -cluster}, and is empty for a single server.
   */
  String urlStart(String mode);

  default String url(String mode, List<Node> nodes) {
    return urlStart(mode) + nodes.stream().map(Node::address).collect(joining(","));
  }

  /** No TLS and no password. */
  record Open() implements RedisAccess {
    @Override
    public Node start(Function<String[], TestRedis> launcher, String... settings) {
      TestRedis server = launcher.apply(settings);
      return new Node(server, server.port());
    }

    @Override
    public Node startSentinel(String masterName, String... settings) {
      return start(TestRedis::start, settings);
    }

    @Override
    public String urlStart(String mode) {
      return "redis" + mode + "://";
    }
  }

  /**
   * TLS, and a user that may touch only Tallygate's keys and run no admin command. Sentinels have
   * no users.
   */
  record Secured(Certificate certificate) implements RedisAccess {
    private static final String ADMIN_PASSWORD = "admin-password";

    @Override
    public Node start(Function<String[], TestRedis> launcher, String... settings) {
      return withTls(
          launcher,
          settings,
          "requirepass " + ADMIN_PASSWORD,
          "masterauth " + ADMIN_PASSWORD,
          "user gateway on >p@ss+word ~tallygate:* +@all -@admin");
    }

    @Override
    public Node startSentinel(String masterName, String... settings) {
      return withTls(
          TestRedis::start, settings, "sentinel auth-pass " + masterName + " " + ADMIN_PASSWORD);
    }

    @Override
    public String urlStart(String mode) {
      return "rediss" + mode + "://gateway:p%40ss+word@";
    }

    private Node withTls(
        Function<String[], TestRedis> launcher, String[] settings, String... more) {
      int port = Loopback.freePort();
      String[] tls = {
        "tls-port " + port,
        "tls-cert-file " + certificate.file(),
        "tls-key-file " + certificate.keyFile(),
        "tls-ca-cert-file " + certificate.file(),
        "tls-auth-clients no",
        "tls-replication yes",
        "tls-cluster yes"
      };
      var all = Stream.of(settings, more, tls).flatMap(Stream::of).toArray(String[]::new);
      return new Node(launcher.apply(all), port);
    }
  }
}
