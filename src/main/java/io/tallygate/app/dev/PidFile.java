package io.tallygate.app.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Records a child process, so that it can be found after its parent was killed.
 *
 * <p>The file also holds the start time, to detect that another process has reused the id, and its
 * own path, so that a copy of the folder never claims the servers of the original.
 */
record PidFile(Path file) {
  private static final Pattern CONTENT = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (.+)");

  /** Linux derives start times from the boot time, which shifts when the clock is corrected. */
  private static final long TOLERANCE_SECONDS = 5;

  void write(ProcessHandle process) throws IOException {
    Files.writeString(file, process.pid() + " " + startSecond(process) + " " + file);
  }

  /** Returns the recorded process, if it still runs. */
  Optional<ProcessHandle> runningProcess() throws IOException {
    var content = CONTENT.matcher(Files.exists(file) ? Files.readString(file) : "");
    if (!content.matches() || !content.group(3).equals(file.toString())) {
      return Optional.empty();
    }
    long started = Long.parseLong(content.group(2));
    return ProcessHandle.of(Long.parseLong(content.group(1)))
        .filter(process -> started > 0)
        .filter(process -> Math.abs(startSecond(process) - started) <= TOLERANCE_SECONDS);
  }

  private static long startSecond(ProcessHandle process) {
    return process.info().startInstant().orElse(Instant.EPOCH).getEpochSecond();
  }
}
