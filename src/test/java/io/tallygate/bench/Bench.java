package io.tallygate.bench;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import io.tallygate.testing.Jvm;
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

/** The command line of {@code bin/bench}. */
@Command(
    name = "bin/bench",
    showDefaultValues = true,
    sortOptions = false,
    description = {
      "Loads the gateway and a baseline in turns, and prints the round with the median ratio of their rates. The gateway's clock stops once its backlog is in PostgreSQL. Other figures are medians, with the least and greatest in brackets.",
      "",
      "app: 60%% feeds, 30%% views and 10%% likes, beside Webdis",
      "app-users: the same with tokens, limits and posts of every size",
      "app-emptied: app-users just after Redis is emptied",
      "feed*, like-*, view: beside Webdis, or the gateway's own normal rate",
      "sale: reservations of one item, beside pgbench",
      "app-moderated: app with owners, states and 100,000 bans, beside app",
      "like-rollups: likes of owned posts with rollups, beside none",
      "view-once: views that count once for each user, beside likes",
      "trending: rankings, answers and likes with 1,000,000 active targets",
      "top: the top list of 1,000,000 targets, beside that of 10,000",
      "best-comments: the best of 100,000 comments, beside the best of 1,000",
      "streams: likes with 10,000 streams of live counts, beside none",
      "carts: a rush on 10 items with limited stock and a cap for each user",
      "lists: pages of long lists",
      "shards: each node's CPU for one post in 1, 3 and 12 shards",
      "citus: each server's CPU for like-spread and batches on 0, 1, 2 and 4 workers",
      "batches: likes in batches, beside pgbench with the drain's statements",
      "latency: likes at half of Webdis's top rate",
      "growth: likes with 2,000,000 and 20,000,000 stored",
      "import: files of 1,000,000 and 10,000,000 likes",
      "usual: a transaction for each like, and a script call for each like",
      "overload: ten times too many likes while PostgreSQL is down",
      "",
      "Exits with 1 if a stored total is wrong, or a request fails while nothing is broken."
    })
public final class Bench implements Callable<Integer> {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  @Parameters(
      paramLabel = "CASE",
      showDefaultValue = Visibility.NEVER,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: those before sale.")
  private List<BenchCase> cases = BenchCase.DEFAULTS;

  @Option(names = "--all", description = "Runs every case.")
  private boolean all;

  @Option(
      names = "--scale",
      paramLabel = "<percent>",
      description = "Size of the seeded data, the streams, and overload's backlog.")
  private int scalePercent = 100;

  @Option(names = "--seconds", description = "Length of each run.")
  private int seconds = 10;

  @Option(names = "--rounds", description = "Runs of each contender.")
  private int rounds = 3;

  @Option(names = "--warm-up", paramLabel = "<seconds>", description = "Untimed load before them.")
  private int warmUpSeconds = 15;

  @Option(names = "--connections", description = "Connections that send the load.")
  private int connections = 100;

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
            .registerConverter(BenchCase.class, BenchCase::named)
            .registerConverter(int.class, Bench::positive)
            .execute(arguments));
  }

  @Override
  public Integer call() {
    System.out.println(conditions());
    System.out.println(Report.heading());
    int exitCode = 0;
    for (var each : all ? List.of(BenchCase.values()) : cases) {
      var clock = Stopwatch.createStarted();
      try {
        each.measurement().accept(runnerFor(each));
        System.out.println(Report.note(each, "took " + clock.elapsed().toSeconds() + " s"));
      } catch (BenchException e) {
        System.err.println(Report.note(each, "FAILED: " + e.getMessage()));
        exitCode = 1;
      }
    }
    return exitCode;
  }

  private CaseRunner runnerFor(BenchCase measured) {
    return new CaseRunner(
        measured,
        new Wrk(wrkThreads, connections),
        gatewayJvm(),
        webdisThreads,
        idleConnections,
        rounds,
        Duration.ofSeconds(seconds),
        Duration.ofSeconds(warmUpSeconds),
        scalePercent);
  }

  private Jvm gatewayJvm() {
    var words = "-Xmx" + heap + " -XX:+ExitOnOutOfMemoryError " + jvmFlags;
    var flags = Splitter.on(' ').omitEmptyStrings().splitToList(words);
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
            String.join(" ", MeasuredGateway.POSTGRES_SETTINGS),
            connections,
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
