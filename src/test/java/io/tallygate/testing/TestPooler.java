package io.tallygate.testing;

import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A local PgBouncer in transaction mode. It hands out its few sessions round-robin, so a client
 * that relies on keeping one session fails at once.
 */
public final class TestPooler implements Server {
  public static final int SESSIONS = 4;

  private static final String CONFIG =
      """
      [databases]
      * = host=%s port=%d
      [pgbouncer]
      listen_addr = %s
      listen_port = %d
      unix_socket_dir =
      auth_type = scram-sha-256
      auth_file = users
      pool_mode = transaction
      default_pool_size = %d
      server_round_robin = 1
      """;

  private final int port = Loopback.freePort();
  private final Path folder = Cleanup.temporaryFolder();
  private final String url;
  private final Process process;

  private TestPooler(String postgresUrl) throws IOException {
    var server = URI.create(postgresUrl);
    this.url =
        postgresUrl.replace(server.getHost() + ":" + server.getPort(), Loopback.HOST + ":" + port);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.writeString(
        folder.resolve("users"), '"' + server.getUserInfo().replace(":", "\" \"") + "\"\n");
    Files.writeString(
        folder.resolve("ini"),
        CONFIG.formatted(server.getHost(), server.getPort(), Loopback.HOST, port, SESSIONS));
    var program =
        Programs.find("pgbouncer").orElseThrow(() -> new AssertionError("Found no pgbouncer"));
    var words = new ArrayList<>(List.of(program.toString(), "ini"));
    if (System.getProperty("user.name").equals("root")) {
      words.add(1, "--user=nobody");
    }
    var command = new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true);
    this.process = ChildProcess.start(command.redirectOutput(folder.resolve("log").toFile()));
  }

  public static TestPooler inFrontOf(String postgresUrl) {
    try {
      var pooler = new TestPooler(postgresUrl);
      Waiting.until("PgBouncer listens", Duration.ofSeconds(20), () -> listens(pooler.port));
      return pooler;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean listens(int port) {
    try (var socket = new Socket()) {
      socket.connect(Loopback.address(port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public String url() {
    return url;
  }

  @Override
  public Optional<ProcessHandle> process() {
    return Optional.of(process.toHandle()).filter(ProcessHandle::isAlive);
  }

  @Override
  public void close() {
    kill();
    Cleanup.delete(folder);
  }
}
