package io.tallygate.bench;

import com.google.common.math.Quantiles;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.GatewayProcess;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A closed-loop load generator: each connection sends its next request as soon as it has a reply.
 */
record Wrk(int threads, int connections, @Nullable UserTokens members, OptionalInt expectedStatus)
    implements LoadGenerator {

  /** A slower answer counts as failed. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /**
   * What the clients saw. Up to one more request per connection was still unanswered at the end.
   *
   * @param failed error statuses, time-outs and broken connections
   */
  record ResponseStats(long confirmed, long failed, long p50Micros, long p99Micros) {
    static ResponseStats untimed(long confirmed, long failed) {
      return new ResponseStats(confirmed, failed, 0, 0);
    }

    /** Takes the time of every request, including those that failed. */
    static ResponseStats of(List<Long> micros, long failed) {
      var percentiles = Quantiles.percentiles().indexes(50, 99).compute(micros);
      return new ResponseStats(
          micros.size() - failed,
          failed,
          percentiles.get(50).longValue(),
          percentiles.get(99).longValue());
    }
  }

  private static final String SCRIPT = StoreTools.file(ScriptResources.read("traffic.lua"));

  /** Numbers the runs, so that no two of them use the same user ids. */
  private static final AtomicInteger runs = new AtomicInteger();

  Wrk(int threads, int connections) {
    this(threads, connections, null, OptionalInt.empty());
  }

  /** Sends the users' tokens instead of the service key. */
  Wrk as(UserTokens tokens) {
    return new Wrk(threads, connections, tokens, expectedStatus);
  }

  /** Sends one request at a time. */
  Wrk withOneConnection() {
    return new Wrk(1, 1, members, expectedStatus);
  }

  /** Takes this status as confirmed, and any other as failed. */
  Wrk expecting(int status) {
    return new Wrk(threads, connections, members, OptionalInt.of(status));
  }

  @Override
  public ResponseStats send(String url, List<String> lines, int targets, Duration length) {
    var words = options(length);
    words.addAll(
        List.of(
            url,
            "--",
            String.join("\n", lines),
            "" + targets,
            "" + runs.incrementAndGet(),
            members == null ? GatewayProcess.SERVICE_KEY : "{token}",
            "" + UserTokens.COUNT));
    if (members != null) {
      words.add(members.tokens().toString());
    }
    var command = new ProcessBuilder(words);
    expectedStatus.ifPresent(status -> command.environment().put("EXPECTED_STATUS", "" + status));
    var result = ChildProcess.run(command, length.plus(TIMEOUT));
    int report = result.out().lastIndexOf('{');
    // After an error in its script, wrk says so and goes on with a default request.
    if (result.exitCode() != 0 || report < 0 || !result.err().isBlank()) {
      throw new BenchException("wrk failed: " + result.err() + result.out());
    }
    return answers(new JsonObject(result.out().substring(report)));
  }

  private List<String> options(Duration length) {
    var program = Programs.find("wrk").orElseThrow(() -> new BenchException("Found no wrk"));
    return new ArrayList<>(
        List.of(
            program.toString(),
            "--threads=" + threads,
            "--connections=" + connections,
            "--duration=" + length.toSeconds(),
            "--timeout=" + TIMEOUT.toSeconds(),
            "--script=" + SCRIPT));
  }

  private static ResponseStats answers(JsonObject report) {
    return new ResponseStats(
        report.getLong("confirmed"),
        report.getLong("failed"),
        report.getLong("p50Micros"),
        report.getLong("p99Micros"));
  }
}
