package io.tallygate.bench;

import io.tallygate.testing.Client;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Waiting;
import java.time.Duration;

/** What it costs to open the gateway to phones. Each side has a gateway and stores of its own. */
final class ModerationCases {
  private static final int BANS = 100_000;
  private static final String BUILT_IN_TYPES = "http: { idleTimeout: 1h, maxConnections: 200000 }";
  private static final String ADD_BANS =
      """
      INSERT INTO tallygate.bans
      SELECT hashtextextended(gen_random_uuid()::text, 0) FROM generate_series(1, ?)
      """;

  private ModerationCases() {}

  static void withOwnersAndBans(CaseRunner runner) {
    try (var plain = MeasuredGateway.start(runner, Workload.APP);
        var moderated = MeasuredGateway.start(runner, Workload.APP)) {
      Owners.assign(moderated, Workload.APP.targets());
      ban(moderated, runner.scaled(BANS));
      ThroughputCases.compare(
          runner, new Contender("Plain", plain::run), new Contender("Moderated", moderated::run));
    }
  }

  /** The last ban is of a real user, whose refusal shows that the gateway has the whole list. */
  private static void ban(MeasuredGateway tallygate, int users) {
    Sql sql = tallygate.postgres().sql();
    sql.run(ADD_BANS, users - 1);
    sql.run("VACUUM (ANALYZE) tallygate.bans");
    Client client = tallygate.client();
    client.admin("PUT", "/admin/users/spammer/ban");
    Waiting.until(
        "the gateway has the bans",
        Duration.ofSeconds(30),
        () -> client.react("spam", "collect", "spammer").status() == 403);
  }

  /** Every view is by a new user, so each must be both counted and remembered. */
  static void viewsOncePerUser(CaseRunner runner) {
    var workload = new Workload(RequestTemplate.NEW_USER_VIEW, Workload.SPREAD.targets(), 0);
    try (var likes =
            MeasuredGateway.start(runner, Workload.SPREAD, BUILT_IN_TYPES, RedisNodes.single());
        var views = MeasuredGateway.start(runner, workload, BUILT_IN_TYPES, RedisNodes.single())) {
      ThroughputCases.compare(
          runner, new Contender("Likes", likes::run), new Contender("Views", views::run));
      checkRepeatsDoNotCount(views.client().withQuery("user", "ada"));
    }
  }

  /** A period may end between two of the views, but not twice. */
  private static void checkRepeatsDoNotCount(Client viewer) {
    viewer.add("again", "view", 1);
    viewer.add("again", "view", 1);
    if (viewer.add("again", "view", 1).count("view") > 2) {
      throw new BenchException("A repeated view was counted");
    }
  }
}
