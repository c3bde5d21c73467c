package io.tallygate.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import io.tallygate.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Reads how much processor time, in user and kernel mode, a server has used. */
final class CpuTime {
  private static final Duration TICK = Duration.ofMillis(10);

  // Where cutime and cstime of proc(5) are, among the fields after the program's name.
  private static final int CHILDREN_USER_TICKS = 13;
  private static final int CHILDREN_KERNEL_TICKS = 14;

  private CpuTime() {}

  /** Returns the sum over all its processes, or zero if it does not run. */
  static Duration of(Server server) {
    return server.process().stream()
        .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
        .map(process -> own(process).plus(ofExitedChildren(process)))
        .reduce(Duration.ZERO, Duration::plus);
  }

  private static Duration own(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }

  /**
   * PostgreSQL's vacuum workers start and exit during a run, so the time of exited children counts
   * too. Only Linux reports it.
   */
  private static Duration ofExitedChildren(ProcessHandle process) {
    try {
      var stat = Files.readString(Path.of("/proc", "" + process.pid(), "stat"), ISO_8859_1);
      var fields = Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
      return TICK.multipliedBy(
          Long.parseLong(fields.get(CHILDREN_USER_TICKS))
              + Long.parseLong(fields.get(CHILDREN_KERNEL_TICKS)));
    } catch (IOException unknown) {
      return Duration.ZERO;
    }
  }
}
