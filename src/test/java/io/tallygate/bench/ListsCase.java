package io.tallygate.bench;

import io.tallygate.testing.Client;
import io.tallygate.testing.TestPostgres;
import java.time.Duration;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Measures the time to read one page of a long list, and what the index for a user's list costs
 * each write.
 */
final class ListsCase {
  private static final String REACTORS = "/v1/targets/post/1/reactions/like";
  private static final String COLLECTED = "/v1/users/collector/reactions/post/like";
  private static final int DEEP_PAGE = 1000;
  private static final int PAGE_SIZE = 50;
  private static final String INDEX = "tallygate.reaction_rows_by_user";

  private ListsCase() {}

  static void measure(CaseRunner runner) {
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT)) {
      tallygate.whileStopped(() -> measureIndex(runner, tallygate.postgres()));
      tallygate.seed(runner.scaled(5_000_000), 1, runner.scaled(100_000));
      var first = page("Page 1", REACTORS, runner, tallygate);
      var deep = page("Page 1,000", deepPath(tallygate.client()), runner, tallygate);
      var user = page("User's page", COLLECTED, runner, tallygate);
      runner.warmUp(first);
      runner.compare(first, deep, user);
    }
  }

  private static Contender page(
      String name, String path, CaseRunner runner, MeasuredGateway tallygate) {
    if (tallygate.client().call("GET", path).items().size() != PAGE_SIZE) {
      throw new BenchException(name + " is not full");
    }
    return new Contender(
        name, length -> tallygate.request(runner.wrk().withOneConnection(), "GET", path, length));
  }

  private static String deepPath(Client client) {
    var path = REACTORS;
    for (int page = 1; page < DEEP_PAGE; page++) {
      path =
          REACTORS + "?cursor=" + Client.encode(client.call("GET", path).body().getString("next"));
    }
    return path;
  }

  /** Each run stores the same number of rows in an empty table, and leaves it empty. */
  private static void measureIndex(CaseRunner runner, TestPostgres postgres) {
    var sql = postgres.sql();
    var statements = new StoreStatements(postgres);
    var definition = sql.column("SELECT pg_get_indexdef(?::regclass)", INDEX).get(0);
    var bytesPerRow = new TreeMap<String, Long>();
    Function<String, TimedRun> fill =
        label -> {
          var run = statements.store(runner.scaled(200_000));
          bytesPerRow.put(
              label, sql.number(MeasuredGateway.REACTION_BYTES) / run.answers().confirmed());
          sql.run("TRUNCATE tallygate.reaction_rows, tallygate.count_rows");
          return run;
        };
    Function<Duration, TimedRun> fillWithout =
        length -> {
          sql.run("DROP INDEX " + INDEX);
          var run = fill.apply("no index");
          sql.run(definition);
          return run;
        };
    runner.compare(
        new Contender("No index", fillWithout),
        new Contender("With index", length -> fill.apply("with index")));
    runner.note("bytes a row: %s", bytesPerRow);
  }
}
