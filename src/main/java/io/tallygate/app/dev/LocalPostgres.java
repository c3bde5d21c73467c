package io.tallygate.app.dev;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

import com.google.common.io.MoreFiles;
import io.tallygate.app.dev.Processes.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The machine's PostgreSQL on a free loopback port, with its files in one folder.
 *
 * <p>It always requires a password, because every local user can reach the port and the superuser
 * can run programs.
 */
public final class LocalPostgres implements AutoCloseable {
  private static final String SUPERUSER = "postgres";
  private static final Pattern READY = Pattern.compile("database system is ready to accept");
  private static final List<String> INITDB_OPTIONS =
      List.of("--username=" + SUPERUSER, "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C");

  private final Path folder;
  private final Path data;
  private final Path passwordFile;
  private final List<String> settings;
  private final int port = Loopback.freePort();
  private final ServerProcess server;

  /** Describes a server without starting it. Each setting is written as {@code name=value}. */
  public LocalPostgres(Path folder, List<String> settings) {
    this.folder = folder.toAbsolutePath();
    this.data = this.folder.resolve("data");
    this.passwordFile = this.folder.resolve("password");
    this.settings = List.copyOf(settings);
    // SIGINT is the fast shutdown, which does not wait for clients to leave.
    this.server = new ServerProcess("PostgreSQL", this.folder, Signal.INT);
  }

  /** Starts the server, on the same port each time, and waits until it accepts connections. */
  public void start() {
    try {
      var programs = Programs.postgresFolder();
      var account = PostgresOsUser.withAccessTo(Files.createDirectories(folder), programs);
      server.stopLeftover();
      if (!Files.exists(data)) {
        createCluster(programs, account);
      }
      server.start(account.command(serverCommand(programs)), READY);
    } catch (IOException e) {
      throw new DevServerException("Cannot start PostgreSQL in " + folder, e);
    }
  }

  public int port() {
    return port;
  }

  /** Returns the superuser's URL for the default database of a started server. */
  public String url() {
    try {
      var password = Files.readString(passwordFile).strip();
      return "postgresql://%s:%s@%s:%s/postgres"
          .formatted(SUPERUSER, password, Loopback.HOST, port);
    } catch (IOException e) {
      throw new DevServerException("Cannot read the password of PostgreSQL", e);
    }
  }

  /** Returns the server's main process (the postmaster) while it runs. */
  public Optional<ProcessHandle> process() {
    return server.running();
  }

  /** Disconnects all clients, and waits until the server has exited. */
  @Override
  public void close() {
    server.stop();
  }

  /** The folder is renamed last, so that an interrupted start leaves no half-created cluster. */
  private void createCluster(Path programs, PostgresOsUser account) throws IOException {
    var temporary = folder.resolve("data.new");
    if (Files.exists(temporary)) {
      MoreFiles.deleteRecursively(temporary, ALLOW_INSECURE);
    }
    SecretFileWriter.password(passwordFile);
    account.takeOwnership(passwordFile);
    account.takeOwnership(Files.createDirectory(temporary));
    server.prepare(account.command(initdbCommand(programs, temporary)));
    Files.move(temporary, data);
  }

  private List<String> initdbCommand(Path programs, Path target) {
    var command = new ArrayList<>(List.of(programs.resolve("initdb").toString()));
    command.addAll(List.of("--pgdata=" + target, "--pwfile=" + passwordFile));
    command.addAll(INITDB_OPTIONS);
    if (settings.contains("fsync=off")) {
      command.add("--no-sync");
    }
    return command;
  }

  private List<String> serverCommand(Path programs) {
    var command = new ArrayList<>(List.of(programs.resolve("postgres").toString()));
    command.addAll(
        List.of("-D", data.toString(), "-h", Loopback.HOST, "-p", Integer.toString(port)));
    command.add("--unix_socket_directories=");
    settings.forEach(setting -> command.add("--" + setting));
    return command;
  }
}
