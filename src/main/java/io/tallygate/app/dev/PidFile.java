package io.tallygate.app.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Remembers a child process, so that it can be found after its parent was killed.
 *
 * <p>An id alone could name a stranger. The file therefore also holds the start time, which tells a
 * reused id, and its own path, which tells a copy of a folder whose servers still run.
 */
record PidFile(Path file) {
  private static final Pattern CONTENT = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (.+)");

  /** Linux derives start times from the time of boot, which moves as the clock is corrected. */
  private static final long TOLERANCE_SECONDS = 5;

  void write(ProcessHandle process) throws IOException {
    Files.writeString(file, process.pid() + " " + startSecond(process) + " " + file);
  }

  /** Returns the remembered process, if it still runs. */
  Optional<ProcessHandle> survivor() throws IOException {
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
