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
 * The process of one server, with the log and the PID file in its folder.
 *
 * <p>Where {@code setsid} exists, it runs in its own session so that Ctrl-C does not reach it. Its
 * log tells when it is ready, so we never connect to another program that took the port.
 */
final class ServerProcess {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
  private static final Pattern ERROR_LINE =
      Pattern.compile("(?i)fatal|error|failed|could not|can't");

  private final String name;
  private final Path folder;
  private final Path log;
  private final PidFile pidFile;
  private final Signal stopSignal;
  private volatile @Nullable Process process;

  ServerProcess(String name, Path folder, Signal stopSignal) {
    this.name = name;
    this.folder = folder;
    this.log = folder.resolve("server.log");
    this.pidFile = new PidFile(folder.resolve("server.pid"));
    this.stopSignal = stopSignal;
  }

  /** Stops the process that an earlier start left running in this folder, if there is one. */
  void stopLeftover() throws IOException {
    pidFile.runningProcess().ifPresent(leftover -> Processes.stop(leftover, stopSignal));
  }

  /** Starts the server and waits until its log matches the pattern. */
  void start(List<String> command, Pattern ready) throws IOException {
    var started = launch(command);
    Processes.await(() -> !started.isAlive() || ready.matcher(readLog()).find(), START_TIMEOUT);
    if (!started.isAlive() || !ready.matcher(readLog()).find()) {
      throw failure(started);
    }
  }

  /** Runs a setup command, such as {@code initdb}, and waits for it to succeed. */
  void prepare(List<String> command) throws IOException {
    var started = launch(command);
    if (!Processes.await(() -> !started.isAlive(), START_TIMEOUT) || started.exitValue() != 0) {
      throw failure(started);
    }
  }

  Optional<ProcessHandle> running() {
    return Optional.ofNullable(process).filter(Process::isAlive).map(Process::toHandle);
  }

  void stop() {
    running().ifPresent(handle -> Processes.stop(handle, stopSignal));
  }

  private Process launch(List<String> command) throws IOException {
    var fullCommand = new ArrayList<>(command);
    Programs.find("setsid").ifPresent(setsid -> fullCommand.add(0, setsid.toString()));
    var builder = new ProcessBuilder(fullCommand).directory(folder.toFile());
    builder.environment().put("LC_ALL", "C");
    var started = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process = started;
    pidFile.write(started.toHandle());
    return started;
  }

  private DevServerException failure(Process started) {
    var fallback = started.isAlive() ? "it took too long" : "exit code " + started.exitValue();
    Processes.kill(started.toHandle());
    var reason = readLog().lines().filter(ERROR_LINE.asPredicate()).reduce((earlier, last) -> last);
    return new DevServerException(
        "%s did not start: %s (see %s)".formatted(name, reason.orElse(fallback).strip(), log));
  }

  private String readLog() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new DevServerException("Cannot read the log of " + name, e);
    }
  }
}
