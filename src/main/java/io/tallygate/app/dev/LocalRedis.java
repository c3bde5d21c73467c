package io.tallygate.app.dev;

import io.tallygate.app.dev.Processes.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The machine's Redis or Valkey on a free loopback port, with its files in one folder. */
public final class LocalRedis implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("Ready to accept conn|Sentinel ID is");

  private final Path folder;
  private final List<String> settings;
  private final int port = Loopback.freePort();
  private final ServerProcess server;

  /**
   * Describes a server without starting it.
   *
   * @param settings lines of {@code redis.conf}; any {@code sentinel} line makes it a sentinel
   */
  public LocalRedis(Path folder, List<String> settings) {
    this.folder = folder.toAbsolutePath();
    this.settings = List.copyOf(settings);
    this.server = new ServerProcess("Redis", this.folder, Signal.TERM);
  }

  /** Starts the server, on the same port each time, and waits until it has loaded its data. */
  public void start() {
    try {
      Files.createDirectories(folder);
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      server.stopLeftover();
      server.start(command(writeSettings()), READY);
    } catch (IOException e) {
      throw new DevServerException("Cannot start Redis in " + folder, e);
    }
  }

  public int port() {
    return port;
  }

  /** Returns the server's process while it runs. */
  public Optional<ProcessHandle> process() {
    return server.running();
  }

  /** Lets the server write its data, and waits until it has exited. */
  @Override
  public void close() {
    server.stop();
  }

  /** Settings go in a file, because anyone can read a password on a command line. */
  private Path writeSettings() throws IOException {
    var lines = new ArrayList<>(List.of("bind " + Loopback.HOST, "port " + port, "save \"\""));
    lines.addAll(settings);
    var file = folder.resolve("redis.conf");
    SecretFileWriter.write(file, String.join("\n", lines) + "\n");
    return file;
  }

  private List<String> command(Path settingsFile) {
    var command =
        new ArrayList<>(List.of(Programs.redisServer().toString(), settingsFile.toString()));
    if (settings.stream().anyMatch(line -> line.startsWith("sentinel "))) {
      command.add("--sentinel");
    }
    return command;
  }
}
