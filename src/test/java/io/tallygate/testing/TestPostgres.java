package io.tallygate.testing;

import io.tallygate.dev.LocalPostgres;
import io.tallygate.dev.Processes;
import io.tallygate.dev.Processes.Signal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A local PostgreSQL for one test. */
public final class TestPostgres implements Server {
  /** Commits outlive a killed server without fsync, because the system still has its writes. */
  private static final List<String> QUICK = List.of("fsync=off", "max_connections=300");

  private final Path folder = Cleanup.temporaryFolder();
  private final LocalPostgres postgres;

  private TestPostgres(List<String> settings) {
    postgres = new LocalPostgres(folder, settings);
  }

  /** Starts a server with these settings, each as {@code name=value}. */
  public static TestPostgres start(String... settings) {
    var all = Stream.concat(QUICK.stream(), Stream.of(settings)).toList();
    var server = Cleanup.atExit(new TestPostgres(all));
    server.postgres.start();
    return server;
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
