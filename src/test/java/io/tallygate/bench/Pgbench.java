package io.tallygate.bench;

import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Repeats one transaction with {@code pgbench}, and checks the total that it should raise. */
final class Pgbench {
  private static final Pattern REPORT =
      Pattern.compile("actually processed: (\\d+).*tps = ([\\d.]+)", Pattern.DOTALL);

  private final TestPostgres postgres;
  private final String script;
  private final int connections;
  private final int gain;
  private final String totalQuery;

  /** A transaction adds {@code gain} to the total, and counts as that many requests. */
  Pgbench(TestPostgres postgres, String statements, int connections, int gain, String totalQuery) {
    this.postgres = postgres;
    this.script = StoreTools.file("BEGIN;\n" + statements + "COMMIT;\n");
    this.connections = connections;
    this.gain = gain;
    this.totalQuery = totalQuery;
  }

  /**
   * pgbench opens its connections within the time that it is given, so it gets a second more for
   * every 50 of them.
   */
  TimedRun run(Duration length) {
    return run("--time=" + (length.toSeconds() + connections / 50));
  }

  /** The rate is pgbench's own, which leaves out the time to connect. */
  private TimedRun run(String limit) {
    long totalBefore = postgres.sql().number(totalQuery);
    var cpuBefore = CpuTime.of(postgres);
    var output =
        StoreTools.run(
            "pgbench",
            "--no-vacuum",
            "--protocol=prepared",
            "--client=" + connections,
            "--file=" + script,
            limit,
            postgres.url());
    var report = REPORT.matcher(output);
    if (!report.find()) {
      throw new BenchException("pgbench gave no rate: " + output);
    }
    var cpu = CpuTime.of(postgres).minus(cpuBefore);
    long transactions = Long.parseLong(report.group(1));
    double seconds = transactions / Double.parseDouble(report.group(2));
    ExpectedTotal.exactly(totalBefore + transactions * gain)
        .check(postgres.sql().number(totalQuery));
    return new TimedRun(
        ResponseStats.untimed(transactions * gain, 0),
        Duration.ofNanos((long) (seconds * 1e9)),
        List.of(Duration.ZERO, Duration.ZERO, cpu));
  }
}
