package io.tallygate.bench;

import com.google.common.collect.Lists;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;

/** Runs the command-line programs that come with the two stores. */
final class StoreTools {
  private static final Duration TIMEOUT = Duration.ofMinutes(15);

  private StoreTools() {}

  /** Returns what it printed, or fails with its errors. */
  static String run(String name, String... arguments) {
    var program = Programs.find(name).orElseThrow(() -> new BenchException("Found no " + name));
    var command = new ProcessBuilder(Lists.asList(program.toString(), arguments));
    command.environment().put("PGOPTIONS", "-c search_path=tallygate,public");
    var result = ChildProcess.run(command, TIMEOUT);
    if (result.exitCode() != 0) {
      throw new BenchException(name + " failed: " + result.err());
    }
    return result.out();
  }

  /** Returns the path of a new temporary file. */
  static String file(String content) {
    try {
      return Files.writeString(Cleanup.temporaryFolder().resolve("script"), content).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
