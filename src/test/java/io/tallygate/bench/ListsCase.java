package io.tallygate.bench;

import io.tallygate.testing.Client;

/** Measures the time to read one page of a long list. */
final class ListsCase {
  private static final String REACTORS = "/v1/targets/post/1/reactions/like";
  private static final String COLLECTED = "/v1/users/collector/reactions/post/like";
  private static final int DEEP_PAGE = 1000;
  private static final int PAGE_SIZE = 50;

  private ListsCase() {}

  static void measure(CaseRunner runner) {
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT)) {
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
}
