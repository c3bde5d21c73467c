package io.tallygate.testing;

import io.tallygate.app.dev.LocalPostgres;
import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Processes;
import io.tallygate.app.dev.Processes.Signal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A local PostgreSQL for one test. */
public final class TestPostgres implements Server {
  /**
   * Even without fsync, commits survive a killed server, because the operating system still has its
   * writes.
   */
  private static final List<String> DEFAULT_SETTINGS = List.of("fsync=off", "max_connections=300");

  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final Path folder = Cleanup.temporaryFolder();
  private final LocalPostgres postgres;

  private TestPostgres(String... settings) {
    postgres =
        new LocalPostgres(
            folder, Stream.concat(DEFAULT_SETTINGS.stream(), Stream.of(settings)).toList());
  }

  /** Starts a server with these settings, each as {@code name=value}. */
  public static TestPostgres start(String... settings) {
    var server = Cleanup.atExit(new TestPostgres(settings));
    server.postgres.start();
    return server;
  }

  /**
   * Starts a synchronous standby. This server is stopped while its files are copied, and then
   * restarted.
   */
  public TestPostgres startStandby() {
    var standby = Cleanup.atExit(new TestPostgres("primary_conninfo=" + url()));
    postgres.close();
    copyTo(standby.folder);
    postgres.start();
    standby.postgres.start();
    sql().run("ALTER SYSTEM SET synchronous_standby_names = '*'");
    sql().run("SELECT pg_reload_conf()");
    var synced = "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'";
    Waiting.until("the standby is synchronous", TIMEOUT, () -> sql().number(synced) == 1);
    return standby;
  }

  /** Lets commits go on without the standby. */
  public void stopWaitingForStandby() {
    sql().run("ALTER SYSTEM RESET synchronous_standby_names");
    sql().run("SELECT pg_reload_conf()");
  }

  /** Turns a standby into a primary. */
  public void promote() {
    sql().run("SELECT pg_promote()");
  }

  /** Changes a setting without a restart. It must not be one that this server was started with. */
  public void set(String name, String value) {
    sql().run("ALTER SYSTEM SET " + name + " = '" + value + "'");
    reload();
  }

  /** Turns TLS on, or changes its certificate. */
  public void useCertificate(Certificate certificate) {
    write("server.crt", read(certificate.file()));
    write("server.key", read(certificate.keyFile()));
    set("ssl", "on");
  }

  /** Replaces {@code pg_hba.conf}, which must still let the superuser in. */
  public void setAccessRules(String rules) {
    write("pg_hba.conf", rules);
    reload();
  }

  /** Returns the URL of another role and database on this server. */
  public String url(String role, String password, String database) {
    return "postgresql://%s:%s@%s:%d/%s".formatted(role, password, Loopback.HOST, port(), database);
  }

  private void reload() {
    var query = "SELECT pg_conf_load_time()";
    var before = sql().column(query);
    sql().run("SELECT pg_reload_conf()");
    Waiting.until("the settings are read", TIMEOUT, () -> !sql().column(query).equals(before));
  }

  private void write(String name, String text) {
    Path data = folder.resolve("data");
    try {
      Path file = Files.writeString(data.resolve(name), text);
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      Files.setOwner(file, Files.getOwner(data));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void copyTo(Path standby) {
    var script = "cp -Rp data password \"$0\" && touch \"$0/data/standby.signal\"";
    var copy =
        new ProcessBuilder("sh", "-c", script, standby.toString()).directory(folder.toFile());
    var result = ChildProcess.run(copy, TIMEOUT);
    if (result.exitCode() != 0) {
      throw new IllegalStateException("Cannot copy PostgreSQL's files: " + result.err());
    }
  }

  @Override
  public int port() {
    return postgres.port();
  }

  @Override
  public String url() {
    return postgres.url();
  }

  @Override
  public Optional<ProcessHandle> process() {
    return postgres.process();
  }

  /** Returns what the server has logged. */
  public String log() {
    return read(folder.resolve("server.log"));
  }

  public Sql sql() {
    return new Sql(url());
  }

  /** Ends the server without a checkpoint. Unlike {@link #kill}, this frees its shared memory. */
  public void crash() {
    process().ifPresent(server -> Processes.stop(server, Signal.QUIT));
  }

  /** Crashes the server if it runs, starts it on the same port, and waits for its recovery. */
  public void restart() {
    crash();
    postgres.start();
  }

  @Override
  public void close() {
    crash();
    Cleanup.delete(folder);
  }
}
