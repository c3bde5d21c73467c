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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Signals processes by their id, and waits for them within a bound. */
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
  private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
  private static final Duration KILL_LIMIT = Duration.ofSeconds(10);

  private Processes() {}

  /** Sends the signal to those of the processes that still exist. */
  public static void signal(Signal signal, List<ProcessHandle> processes) {
    var command = new ArrayList<>(List.of("sh", "-c", "kill -s \"$0\" \"$@\"", signal.name()));
    var ids = processes.stream().filter(ProcessHandle::isAlive).map(p -> "" + p.pid()).toList();
    if (command.addAll(ids)) {
      run(command);
    }
  }

  /** Halts a process and all its descendants, and returns them. */
  public static List<ProcessHandle> freeze(ProcessHandle root) {
    // The root goes first, so that it starts no child that the list would miss.
    signal(Signal.STOP, List.of(root));
    var family = family(root);
    signal(Signal.STOP, family);
    return family;
  }

  /** Lets a frozen process and its descendants go on. */
  public static void thaw(ProcessHandle root) {
    signal(Signal.CONT, family(root));
  }

  /** Asks a process to exit, and kills it if it has not within the bound. */
  public static void stop(ProcessHandle root, Signal request) {
    signal(request, List.of(root));
    thaw(root);
    if (!await(() -> hasEnded(root), request == Signal.QUIT ? KILL_LIMIT : STOP_LIMIT)) {
      kill(root);
    }
  }

  /** Ends a process and its descendants with no chance to clean up. */
  public static void kill(ProcessHandle root) {
    var family = freeze(root);
    family.forEach(ProcessHandle::destroyForcibly);
    if (!await(() -> family.stream().allMatch(Processes::hasEnded), KILL_LIMIT)) {
      throw new DevException("Process " + root.pid() + " does not end");
    }
  }

  /** Polls the condition, and returns whether it held within the limit. */
  static boolean await(BooleanSupplier condition, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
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
      if (!process.waitFor(KILL_LIMIT.toSeconds(), SECONDS)) {
        process.destroyForcibly();
        throw new DevException(command.get(0) + " does not finish");
      }
      var output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      return process.exitValue() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException e) {
      throw new DevException("Cannot run " + command.get(0), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DevException("Interrupted while running " + command.get(0));
    }
  }

  private static List<ProcessHandle> family(ProcessHandle root) {
    return root.isAlive() ? Stream.concat(Stream.of(root), root.descendants()).toList() : List.of();
  }

  /**
   * An orphan counts as alive until it is reaped, which a container's first process may never do.
   */
  private static boolean hasEnded(ProcessHandle process) {
    return !process.isAlive() || (!isOurChild(process) && isZombie(process));
  }

  private static boolean isOurChild(ProcessHandle process) {
    return process.parent().filter(ProcessHandle.current()::equals).isPresent();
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
