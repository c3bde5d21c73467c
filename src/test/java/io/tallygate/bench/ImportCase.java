package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.TestPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Times the import of a file of likes, and of one ten times as long, each into a new database. */
final class ImportCase {
  private static final int LIKES_PER_TARGET = 100;
  private static final Duration TIMEOUT = Duration.ofHours(1);

  private ImportCase() {}

  static void measure(CaseRunner runner) {
    double few = secondsToImport(runner, runner.scaled(1_000_000));
    double many = secondsToImport(runner, runner.scaled(10_000_000));
    runner.note("ten times the rows took %.1f times as long", many / few);
  }

  private static double secondsToImport(CaseRunner runner, int likes) {
    var file = writeLikes(likes);
    try (var postgres =
            TestPostgres.start(MeasuredGateway.POSTGRES_SETTINGS.toArray(String[]::new));
        var gateway = GatewayProcess.of(postgres.url(), null).jvm(runner.gatewayJvm())) {
      gateway.run("migrate");
      var clock = Stopwatch.createStarted();
      var result = gateway.run(TIMEOUT, "import", "--reactions", file.toString());
      double seconds = clock.elapsed().toMillis() / 1e3;
      if (result.exitCode() != 0) {
        throw new BenchException("The import failed: " + result.err());
      }
      ExpectedTotal.exactly(likes)
          .check(postgres.sql().number("SELECT sum(value) FROM tallygate.counts"));
      runner.note("%,d likes in %.1f s", likes, seconds);
      return seconds;
    }
  }

  /** Neither the users nor the targets come in the order of an index. */
  private static Path writeLikes(int likes) {
    var file = Cleanup.temporaryFolder().resolve("likes.csv");
    int targets = Math.max(1, likes / LIKES_PER_TARGET);
    try (var out = Files.newBufferedWriter(file)) {
      out.write("type,id,counter,user_id\n");
      for (long like = 0; like < likes; like++) {
        out.write("post," + like % targets + ",like," + (like * 2654435761L & 0xffffffffL) + "\n");
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
