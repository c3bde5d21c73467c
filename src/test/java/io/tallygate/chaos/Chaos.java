package io.tallygate.chaos;

import io.tallygate.testing.TestCitus;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command line of {@code bin/chaos}. */
@Command(
    name = "bin/chaos",
    showDefaultValues = true,
    sortOptions = false,
    description = {
      "Writes, buys with carts, moderates and bans through two gateways while one random fault follows another, then compares PostgreSQL and both gateways with what the clients were told.",
      "Exits with 1 if a write is lost or doubled, an answer stays stale, a state or a ban is not kept, a rollup is wrong, a cart is not whole, an item is oversold, a buyer is over the cap, or a fault does not heal."
    })
public final class Chaos implements Callable<Integer> {
  private static final int MAX_BATCH = 300;
  private static final int ROAMING_WRITERS = 4;
  private static final int MODERATORS = 4;
  private static final int SHOPPERS = 4;

  @Option(
      names = "--seed",
      showDefaultValue = Visibility.NEVER,
      description = "Picks the faults and their lengths. Default: a random one.")
  private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(names = "--faults", description = "The number of faults.")
  private int faults = 100;

  @Option(names = "--topology", description = "Redis as single, sentinel or cluster.")
  private Topology topology = Topology.SINGLE;

  @Option(
      names = "--workers",
      description = "Workers of Citus, which fail too. 0 is plain PostgreSQL.")
  private int workers;

  @Option(names = "--rate", description = "The most writes to send in a second.")
  private int rate = 8000;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Spec private CommandSpec command;

  private Chaos() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Chaos()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() {
    if (faults < 0 || rate < MAX_BATCH) {
      throw new ParameterException(
          command.commandLine(), "--faults must be at least 0, and --rate at least " + MAX_BATCH);
    }
    System.err.println("Seed " + seed);
    TestCitus citus = workers > 0 ? TestCitus.start(workers) : null;
    try (var deployment = new Deployment(topology.start(new RedisAccess.Open()), citus, 2, "")) {
      var load = new BackgroundTraffic.Load(rate, MAX_BATCH, ROAMING_WRITERS, MODERATORS, SHOPPERS);
      var result =
          new RandomFaultRun(deployment.start(), load, seed).run(faults, System.err::println);
      print(result);
      return result.passed() ? 0 : 1;
    }
  }

  private void print(RandomFaultRun.Result result) {
    Violations violations = result.violations();
    print("seed", seed);
    print("topology", topology.name().toLowerCase(Locale.ROOT));
    print("workers", workers);
    print("faults", faults);
    print("acknowledged", result.acknowledged());
    print("unknown", result.unknown());
    print("reservations", result.reservations());
    print("carts", result.carts().carts());
    print("cart retries", result.carts().retries());
    print("carts sold out", result.carts().soldOut());
    print("carts over cap", result.carts().overCap());
    print("comments", result.comments());
    print("reshards", result.reshards());
    print("state changes", result.moderation().stateChanges());
    print("owner changes", result.moderation().ownerChanges());
    print("deletions", result.moderation().deletions());
    print("merges", result.moderation().merges());
    print("bans", result.moderation().bans());
    print("lost", violations.lost());
    print("doubled", violations.doubled());
    print("stale", violations.stale());
    print("leaked", violations.leaked());
    print("longest pause", result.longestPause().toMillis() + " ms");
    result.unexpectedStatuses().forEach(status -> print("wrong status", status));
    violations.cases().forEach(System.out::println);
  }

  private static void print(String label, Object value) {
    System.out.printf("%-14s %s%n", label, value);
  }
}
