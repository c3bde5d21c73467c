package io.tallygate.app.dev;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Sends signals to processes by their id, and waits for them with a timeout. */
public final class Processes {
  /** A POSIX signal. */
  public enum Signal {
    TERM,
    INT,
    QUIT,
    STOP,
    CONT
  }

  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);

  private Processes() {}

  /** Sends the signal to those of the processes that still exist. */
  public static void signal(Signal signal, List<ProcessHandle> processes) {
    var ids = processes.stream().filter(ProcessHandle::isAlive).map(p -> "" + p.pid()).toList();
    if (!ids.isEmpty()) {
      run(List.of("sh", "-c", "kill -s " + signal + " " + String.join(" ", ids)));
    }
  }

  /** Suspends a process and all its descendants, and returns them. */
  public static List<ProcessHandle> freeze(ProcessHandle root) {
    // The root is suspended first, so that it cannot start a child after the list is made.
    signal(Signal.STOP, List.of(root));
    var tree = tree(root);
    signal(Signal.STOP, tree);
    return tree;
  }

  /** Resumes a frozen process and its descendants. */
  public static void thaw(ProcessHandle root) {
    signal(Signal.CONT, tree(root));
  }

  /** Asks a process to exit, and kills it if it is still running after a timeout. */
  public static void stop(ProcessHandle root, Signal request) {
    signal(request, List.of(root));
    thaw(root);
    if (!await(() -> hasEnded(root), request == Signal.QUIT ? KILL_TIMEOUT : STOP_TIMEOUT)) {
      kill(root);
    }
  }

  /** Ends a process and its descendants with no chance to clean up. */
  public static void kill(ProcessHandle root) {
    var tree = freeze(root);
    tree.forEach(ProcessHandle::destroyForcibly);
    if (!await(() -> tree.stream().allMatch(Processes::hasEnded), KILL_TIMEOUT)) {
      throw new DevServerException("Process " + root.pid() + " does not end");
    }
  }

  /** Polls the condition, and returns whether it became true before the timeout. */
  static boolean await(BooleanSupplier condition, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
    }
    return true;
  }

  /** Runs a short command, and returns what it printed if it succeeded. */
  static Optional<String> run(List<String> command) {
    try {
      var process = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
      if (!process.waitFor(KILL_TIMEOUT.toSeconds(), SECONDS)) {
        process.destroyForcibly();
        throw new DevServerException(command.get(0) + " does not finish");
      }
      var output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      return process.exitValue() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException e) {
      throw new DevServerException("Cannot run " + command.get(0), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DevServerException("Interrupted while running " + command.get(0));
    }
  }

  private static List<ProcessHandle> tree(ProcessHandle root) {
    return root.isAlive() ? Stream.concat(Stream.of(root), root.descendants()).toList() : List.of();
  }

  /** Java counts a zombie as alive, and a container's init process may never reap an orphan. */
  private static boolean hasEnded(ProcessHandle process) {
    boolean ourChild = process.parent().equals(Optional.of(ProcessHandle.current()));
    return !process.isAlive() || (!ourChild && isZombie(process));
  }

  private static boolean isZombie(ProcessHandle process) {
    try {
      var status = Path.of("/proc", Long.toString(process.pid()), "status");
      return Files.readString(status, ISO_8859_1).contains("State:\tZ");
    } catch (IOException unknown) {
      return false;
    }
  }
}
