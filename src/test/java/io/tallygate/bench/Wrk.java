package io.tallygate.bench;

import io.tallygate.dev.Programs;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Command;
import io.tallygate.testing.GatewayProcess;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The load generator: each connection sends its next request as soon as it has an answer. */
final class Wrk {
  static final int CONNECTIONS = 100;

  /** A slower answer counts as failed. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * What the clients saw. Up to one more request per connection was still unanswered at the end.
   *
   * @param failed error statuses, time-outs and broken connections
   */
  record Answers(long confirmed, long failed, long p50Micros, long p99Micros) {}

  private final Path program =
      Programs.find("wrk").orElseThrow(() -> new BenchException("Found no wrk"));
  private final Path script = Cleanup.temporaryFolder().resolve("traffic.lua");
  private final int threads;
  private int runs;

  Wrk(int threads) throws IOException {
    this.threads = threads;
    Files.writeString(script, Scripts.read("traffic.lua"));
  }

  Answers send(String url, String method, String path, int targets, Duration length) {
    return send(url, method, path, targets, length, null);
  }

  /** Presents the members' tokens, or the service key for null. */
  Answers send(
      String url,
      String method,
      String path,
      int targets,
      Duration length,
      @Nullable Members members) {
    runs++;
    var words = options(length);
    words.addAll(
        List.of(
            url,
            "--",
            method,
            path,
            "" + targets,
            "" + runs,
            members == null ? GatewayProcess.SERVICE_KEY : "{token}",
            "" + Members.COUNT));
    if (members != null) {
      words.add(members.tokens().toString());
    }
    var result = Command.run(new ProcessBuilder(words), length.plus(TIMEOUT));
    int report = result.out().lastIndexOf('{');
    // After an error in its script, wrk says so and goes on with a default request.
    if (result.exitCode() != 0 || report < 0 || !result.err().isBlank()) {
      throw new BenchException("wrk failed: " + result.err() + result.out());
    }
    return answers(new JsonObject(result.out().substring(report)));
  }

  private List<String> options(Duration length) {
    return new ArrayList<>(
        List.of(
            program.toString(),
            "--threads=" + threads,
            "--connections=" + CONNECTIONS,
            "--duration=" + length.toSeconds(),
            "--timeout=" + TIMEOUT.toSeconds(),
            "--script=" + script));
  }

  private static Answers answers(JsonObject report) {
    return new Answers(
        report.getLong("confirmed"),
        report.getLong("failed"),
        report.getLong("p50Micros"),
        report.getLong("p99Micros"));
  }
}
