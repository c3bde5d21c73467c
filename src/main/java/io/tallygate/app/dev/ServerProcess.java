package io.tallygate.app.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.app.dev.Processes.Signal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one process that runs in a server's folder, with its log.
 *
 * <p>It has its own session where {@code setsid} exists, so Ctrl-C does not reach it. Readiness is
 * read from its log, so a stranger on the same port is never spoken to.
 */
final class ServerProcess {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Pattern TROUBLE = Pattern.compile("(?i)fatal|error|failed|could not|can't");

  private final String name;
  private final Path folder;
  private final Path log;
  private final PidFile pidFile;
  private final Signal stopRequest;
  private volatile @Nullable Process process;

  ServerProcess(String name, Path folder, Signal stopRequest) {
    this.name = name;
    this.folder = folder;
    this.log = folder.resolve("server.log");
    this.pidFile = new PidFile(folder.resolve("server.pid"));
    this.stopRequest = stopRequest;
  }

  /** Stops the process that an earlier start left running in this folder, if there is one. */
  void stopSurvivor() throws IOException {
    pidFile.survivor().ifPresent(survivor -> Processes.stop(survivor, stopRequest));
  }

  /** Starts the server and waits until its log matches. */
  void start(List<String> command, Pattern ready) throws IOException {
    var started = launch(command);
    Processes.await(() -> !started.isAlive() || ready.matcher(readLog()).find(), START_LIMIT);
    if (!started.isAlive() || !ready.matcher(readLog()).find()) {
      throw failure(started);
    }
  }

  /** Runs a step of preparation to its end. */
  void prepare(List<String> command) throws IOException {
    var started = launch(command);
    if (!Processes.await(() -> !started.isAlive(), START_LIMIT) || started.exitValue() != 0) {
      throw failure(started);
    }
  }

  Optional<ProcessHandle> running() {
    return Optional.ofNullable(process).filter(Process::isAlive).map(Process::toHandle);
  }

  void stop() {
    running().ifPresent(handle -> Processes.stop(handle, stopRequest));
  }

  private Process launch(List<String> command) throws IOException {
    var words = new ArrayList<>(command);
    Programs.find("setsid").ifPresent(setsid -> words.add(0, setsid.toString()));
    var builder = new ProcessBuilder(words).directory(folder.toFile());
    builder.environment().put("LC_ALL", "C");
    var started = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process = started;
    pidFile.write(started.toHandle());
    return started;
  }

  private DevException failure(Process started) {
    var fallback = started.isAlive() ? "it took too long" : "exit code " + started.exitValue();
    Processes.kill(started.toHandle());
    var reason = readLog().lines().filter(TROUBLE.asPredicate()).reduce((earlier, last) -> last);
    return new DevException(
        "%s did not start: %s (see %s)".formatted(name, reason.orElse(fallback).strip(), log));
  }

  private String readLog() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new DevException("Cannot read the log of " + name, e);
    }
  }
}
