package io.tallygate.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.tallygate.app.dev.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;

/** Runs child processes that do not outlive the JVM. */
public final class ChildProcess {
  /** How a process ended, and what it printed to its standard output and error. */
  public record Result(int exitCode, String out, String err) {}

  private ChildProcess() {}

  public static Process start(ProcessBuilder command) {
    try {
      var process = command.start();
      Cleanup.<AutoCloseable>atExit(() -> Processes.kill(process.toHandle()));
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command to its end. */
  public static Result run(ProcessBuilder command, Duration timeout) {
    var folder = Cleanup.temporaryFolder();
    var out = folder.resolve("out");
    var err = folder.resolve("err");
    var process = start(command.redirectOutput(out.toFile()).redirectError(err.toFile()));
    try {
      return new Result(awaitExit(process, timeout), Files.readString(out), Files.readString(err));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the exit code. At the timeout it kills the process and fails. */
  public static int awaitExit(Process process, Duration timeout) {
    try {
      if (process.waitFor(timeout.toMillis(), MILLISECONDS)) {
        return process.exitValue();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.destroyForcibly();
    throw new AssertionError("Process " + process.pid() + " did not exit within " + timeout);
  }
}
