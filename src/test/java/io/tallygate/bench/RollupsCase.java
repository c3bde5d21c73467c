package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import io.tallygate.testing.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.Awaitility;

/** Measures likes of owned posts with rollups, beside the same likes with none. */
final class RollupsCase implements AutoCloseable {
  private static final String CONFIG =
      """
      types:
        post:
          like:   { kind: reaction, group: vote, write: users }
        user:
          follow: { kind: reaction, write: users }
      %s
      http: { idleTimeout: 1h, maxConnections: 200000 }
      """;
  private static final String ROLLUPS =
      """
          given:    { kind: rollup, given: [%s] }
          received: { kind: rollup, received: [post.like] }
      """;
  private static final String WRONG_ROLLUPS =
      """
      SELECT count(*) FROM (
        SELECT FROM (
          SELECT user_id, 'given', 1 FROM tallygate.reactions WHERE type || '.' || counter = ?
          UNION ALL
          SELECT owner, 'received', value FROM tallygate.counts JOIN tallygate.targets USING (type, id)
          WHERE counter = 'like'
          UNION ALL
          SELECT id, counter, -value FROM tallygate.counts WHERE counter IN ('given', 'received')
        ) AS parts (id, rollup, amount)
        GROUP BY id, rollup HAVING sum(amount) <> 0
      ) AS wrong
      """;
  private static final String IS_QUEUED =
      "SELECT count(*) WHERE EXISTS (SELECT FROM tallygate.stale_entries)";
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  /** Each poll opens a connection, which must not take the CPU from the work that it times. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private final String name;
  private final String given;
  private final MeasuredGateway tallygate;
  private final Sql sql;
  private final List<Round> rounds = new ArrayList<>();

  /** A run, and how long the queue of rollups took to empty after its likes were stored. */
  private record Round(TimedRun run, Duration lag) {
    double rateWithLag() {
      return run.answers().confirmed() * 1e9 / run.elapsed().plus(lag).toNanos();
    }
  }

  /** {@code given} names the counter whose reactions are rolled up for those who give them. */
  private RollupsCase(CaseRunner runner, String name, String given) {
    this.name = name;
    this.given = given;
    this.tallygate = start(runner, ROLLUPS.formatted(given));
    this.sql = tallygate.postgres().sql();
  }

  static void measure(CaseRunner runner) {
    try (var plain = start(runner, "");
        var both = new RollupsCase(runner, "Both", "post.like");
        var received = new RollupsCase(runner, "Received", "user.follow")) {
      var baseline = new Contender("No rollups", plain::run);
      runner.warmUp(baseline, both.contender(), received.contender());
      runner.compare(baseline, both.contender(), received.contender());
      both.checkAndReport(runner);
      received.checkAndReport(runner);
    }
  }

  private static MeasuredGateway start(CaseRunner runner, String rollups) {
    var workload = new Workload(RequestTemplate.LIKE, runner.scaled(Workload.SPREAD.targets()), 0);
    var tallygate =
        MeasuredGateway.start(runner, workload, CONFIG.formatted(rollups), RedisNodes.single());
    Owners.assign(tallygate, workload.targets());
    awaitRollups(tallygate);
    return tallygate;
  }

  private Contender contender() {
    return new Contender(name, this::run);
  }

  /** Rollups that outlast their run must not slow the next one, which may be the baseline's. */
  private TimedRun run(Duration length) {
    var clock = Stopwatch.createStarted();
    TimedRun run = tallygate.run(length);
    awaitRollups(tallygate);
    rounds.add(new Round(run, clock.elapsed().minus(run.elapsed())));
    return run;
  }

  private static void awaitRollups(MeasuredGateway tallygate) {
    Sql sql = tallygate.postgres().sql();
    Awaitility.await("no rollup is queued")
        .atMost(TIMEOUT)
        .pollDelay(Duration.ZERO)
        .pollInterval(POLL_INTERVAL)
        .until(() -> sql.number(IS_QUEUED) == 0);
  }

  private void checkAndReport(CaseRunner runner) {
    var timed = rounds.subList(rounds.size() - runner.rounds(), rounds.size());
    runner.note(
        "%s: the queue emptied %s s later; counting that, %s likes a second",
        name,
        Report.spread(timed, round -> round.lag.toMillis() / 1e3),
        Report.spread(timed, Round::rateWithLag));
    long wrong = sql.number(WRONG_ROLLUPS, given);
    if (wrong > 0) {
      throw new BenchException(wrong + " rollups of " + name + " are wrong");
    }
  }

  @Override
  public void close() {
    tallygate.close();
  }
}
