package io.tallygate.bench;

import com.google.common.base.Splitter;
import io.tallygate.bench.Case.Baseline;
import io.tallygate.bench.Comparison.Contender;
import io.tallygate.bench.Comparison.Round;
import io.tallygate.testing.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command line of the benchmark. */
@Command(
    name = "bin/bench",
    showDefaultValues = true,
    sortOptions = false,
    description = {
      "Loads the gateway and Webdis in turns, and prints the round with the median ratio of their rates. The gateway's clock stops once its backlog is in PostgreSQL. With Redis dead, the ratio is to the gateway's own normal rate; with tokens, to its rate with a service key.",
      "Exits with 1 if a stored total is wrong, or a request fails while nothing is broken."
    })
public final class Bench implements Callable<Integer> {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  @Parameters(
      paramLabel = "CASE",
      showDefaultValue = Visibility.NEVER,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Case> cases = List.of(Case.values());

  @Option(names = "--seconds", description = "Length of each run.")
  private int seconds = 10;

  @Option(names = "--rounds", description = "Runs of each contender.")
  private int rounds = 3;

  @Option(names = "--warm-up", paramLabel = "<seconds>", description = "Untimed load before them.")
  private int warmUpSeconds = 15;

  @Option(names = "--heap", description = "The gateway's heap, as for -Xmx.")
  private String heap = "256m";

  @Option(
      names = "--idle-connections",
      paramLabel = "<count>",
      description = "Connections that stay open beside the load.")
  private int idleConnections;

  @Option(
      names = "--jvm-flags",
      description = "More JVM flags for the gateway, separated by spaces.")
  private String jvmFlags = "";

  @Option(names = "--jar", description = "The gateway to measure.")
  private Path jar = Path.of("target", "tallygate.jar");

  @Option(names = "--wrk-threads", description = "Threads that generate the load.")
  private int wrkThreads = Math.max(1, Math.min(CORES / 4, 8));

  @Option(names = "--webdis-threads", description = "Worker threads of Webdis.")
  private int webdisThreads = Math.max(1, CORES / 2);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .registerConverter(Case.class, Case::named)
            .registerConverter(int.class, Bench::positive)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    System.out.println(conditions());
    System.out.println(Report.heading());
    try {
      measureAll(new Wrk(wrkThreads));
      return 0;
    } catch (BenchException e) {
      System.err.println(e.getMessage());
      return 1;
    }
  }

  private void measureAll(Wrk wrk) throws IOException {
    long failedWithoutFault = 0;
    for (var each : cases) {
      var result = measure(each, wrk);
      System.out.println(Report.rows(each, result));
      failedWithoutFault += result.failed(Round::baseline);
      failedWithoutFault +=
          each.baseline == Baseline.REDIS_ALIVE ? 0 : result.failed(Round::subject);
    }
    if (failedWithoutFault > 0) {
      throw new BenchException(failedWithoutFault + " requests failed while nothing was broken");
    }
  }

  private Comparison measure(Case measured, Wrk wrk) throws IOException {
    var members = measured.baseline == Baseline.SERVICE_KEY ? Members.create() : null;
    var settings = members == null ? "" : members.settings();
    try (var tallygate = Tallygate.start(measured.workload, wrk, gatewayJvm(), settings)) {
      tallygate.openIdleConnections(idleConnections);
      if (members != null) {
        return compare(
            new Contender("Tokens", length -> tallygate.run(length, members)),
            new Contender("Service key", tallygate::run));
      }
      var normal = new Contender("Tallygate", tallygate::run);
      if (measured.baseline == Baseline.REDIS_ALIVE) {
        return compare(new Contender("Redis dead", tallygate::runWithRedisDead), normal);
      }
      try (var webdis = Webdis.start(measured.workload, wrk, webdisThreads)) {
        return compare(normal, new Contender("Webdis", webdis::run));
      }
    }
  }

  private Comparison compare(Contender subject, Contender baseline) {
    Comparison.alternate(subject, baseline, 1, Duration.ofSeconds(warmUpSeconds));
    return Comparison.alternate(subject, baseline, rounds, Duration.ofSeconds(seconds));
  }

  private Jvm gatewayJvm() {
    var all = "-Xmx" + heap + " -XX:+ExitOnOutOfMemoryError " + jvmFlags;
    var flags = Splitter.on(' ').omitEmptyStrings().splitToList(all);
    return new Jvm(flags, Jvm.ofJar(jar).program());
  }

  private String conditions() {
    return """
        %s cores, %s %s, Java %s with %s
        PostgreSQL with %s
        %s busy and %s idle connections, %s rounds of %s s, threads: wrk %s, Webdis %s
        """
        .formatted(
            CORES,
            System.getProperty("os.name"),
            System.getProperty("os.arch"),
            System.getProperty("java.version"),
            String.join(" ", gatewayJvm().flags()),
            String.join(" ", Tallygate.POSTGRES_SETTINGS),
            Wrk.CONNECTIONS,
            idleConnections,
            rounds,
            seconds,
            wrkThreads,
            webdisThreads);
  }

  private static int positive(String text) {
    if (!text.matches("[1-9]\\d{0,4}")) {
      throw new TypeConversionException(text + " is not a number from 1 to 99999");
    }
    return Integer.parseInt(text);
  }
}
