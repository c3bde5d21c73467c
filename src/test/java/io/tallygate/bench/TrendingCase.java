package io.tallygate.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.features.rankings.Ranking;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;

/**
 * Measures trending with a million targets in the window, and how much its rankings slow the likes.
 * The likes have skewed gains, whose leaders should settle a ranking. The collects have flat gains,
 * which is the worst case, because only a scan can rank them.
 */
final class TrendingCase {
  static final String BEGIN = "/sql/features/rankings/begin_ranking.sql";
  static final String RANK_LEADERS = "/sql/features/rankings/rank_leaders.sql";
  static final String SCAN = "/sql/features/rankings/scan_gains.sql";

  private static final String CONFIG =
      """
      types:
        post:
          like:    { kind: reaction, group: vote, trending: true }
          collect: { kind: reaction, trending: true }
      """;
  private static final String PATH = "/v1/trending/post/like";
  private static final int PLACES = 50;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  /** As in {@code TrendingWindow}. */
  private static final int CANDIDATES = 3000;

  private static final int RARE_TAG = 5000;

  /**
   * Post n gains about :targets / n, in as many of the last 24 hours as that allows. Its gain
   * varies at random from hour to hour, so that the hours have different leaders.
   */
  private static final String SKEWED_GAINS =
      """
      SELECT setseed(0);
      INSERT INTO hourly_gains (counter, hour, target, gain)
      SELECT :counter, floor(extract(epoch FROM now()) / 3600) - (n + step) % 24, n::text COLLATE "C",
        1 + floor(-ln(1 - random()) * (:targets / n / hours::float - 1))
      FROM generate_series(1, :targets) AS n, least(24, :targets / n) AS hours, generate_series(1, hours) AS step
      ORDER BY 2, 3;
      VACUUM (ANALYZE) hourly_gains;
      CHECKPOINT;
      """;

  /** Every post gains 1 in two of the last six hours. */
  private static final String FLAT_GAINS =
      """
      INSERT INTO hourly_gains (counter, hour, target, gain)
      SELECT (SELECT id FROM counters WHERE name = 'collect'),
        floor(extract(epoch FROM now()) / 3600) - (n + step) % 6, n::text COLLATE "C", 1
      FROM generate_series(1, :targets) AS n, generate_series(1, 2) AS step
      ORDER BY 2, 3;
      VACUUM (ANALYZE) hourly_gains;
      CHECKPOINT;
      """;

  private static final String GAINS = "SELECT sum(gain) FROM tallygate.hourly_gains";
  private static final String RANKINGS =
      """
      SELECT count(*) FROM pg_stat_activity
      WHERE state = 'active' AND (starts_with(query, ?) OR starts_with(query, ?))
      """;

  private final MeasuredGateway tallygate;
  private final Sql sql;

  private TrendingCase(MeasuredGateway tallygate) {
    this.tallygate = tallygate;
    this.sql = tallygate.postgres().sql();
  }

  static void measure(CaseRunner runner) {
    try (var tallygate =
        MeasuredGateway.start(runner, Workload.SPREAD, CONFIG, RedisNodes.single())) {
      int targets = runner.scaled(1_000_000);
      tallygate.seed(targets, targets, 0);
      var trending = new TrendingCase(tallygate);
      tallygate.seed(Tags.SEED + SKEWED_GAINS, "targets=" + targets);
      runner.note(
          "%,d targets, with %,d hourly gains",
          targets, trending.sql.number("SELECT count(*) FROM tallygate.hourly_gains"));
      trending.timeFirstRankings(runner, "skewed gains", "like", "");
      trending.timeFirstRankings(runner, "a common tag", "like", Tags.COMMON);
      trending.timeFirstRankings(runner, "a rare tag", "like", Tags.RARE);
      trending.compare(runner);
      tallygate.seed(FLAT_GAINS, "targets=" + targets);
      if (!trending.timeFirstRankings(runner, "flat gains", "collect", "")) {
        throw new BenchException("The flat gains needed no scan, so they are not the worst case");
      }
    }
  }

  /**
   * Nobody has asked for these windows before, so the caller waits for each ranking. They all cover
   * the whole seed. Returns whether a ranking needs a scan, and checks it against one.
   */
  private boolean timeFirstRankings(CaseRunner runner, String name, String counter, String tag) {
    var times = new ArrayList<Duration>();
    int hours = 24;
    List<JsonObject> shown = List.of();
    while (times.size() < runner.rounds()) {
      var clock = Stopwatch.createStarted();
      shown = requestTrending(counter, ++hours, tag);
      times.add(clock.elapsed());
    }
    boolean scans = checkRanking(counter, hours, tag, shown);
    runner.note(
        "a first ranking with %s: %s ms, %s",
        name,
        Report.spread(times, Duration::toMillis),
        scans ? "from all targets" : "from the leaders");
    return scans;
  }

  /** Compares only the gains, because ties may go either way. Returns whether it needs a scan. */
  private boolean checkRanking(String counter, int hours, String tag, List<JsonObject> shown) {
    long id = sql.number("SELECT id FROM tallygate.counters WHERE name = ?", counter);
    try (var session = new StoreSession(sql)) {
      session.run("BEGIN");
      session.execute(BEGIN, id, hours, false);
      List<String> all =
          tag.isEmpty()
              ? session.execute(SCAN, id, hours, PLACES)
              : session.execute(
                  RANK_LEADERS, id, hours, PLACES, tag, CANDIDATES, Integer.MAX_VALUE);
      String scanned = all.get(1);
      var gains = shown.stream().map(item -> "" + item.getLong("count"));
      if (!scanned.equals(gains.collect(joining(",", "{", "}")))) {
        throw new BenchException("Trending shows " + shown + ", and a scan finds " + scanned);
      }
      var leaders =
          session.execute(RANK_LEADERS, id, hours, Ranking.MAX_PLACES, tag, CANDIDATES, RARE_TAG);
      return leaders.get(2).equals("f");
    }
  }

  private void compare(CaseRunner runner) {
    long seededGains = sql.number(GAINS);
    long seededLikes = tallygate.storedLikes();
    var quietBacklog = new LongAccumulator(Math::max, 0);
    var busyBacklog = new LongAccumulator(Math::max, 0);
    var answers =
        new Contender(
            "Answers",
            length -> afterRankingsEnd(tallygate.request(runner.wrk(), "GET", PATH, length)));
    runner.warmUp(new Contender("Likes", tallygate::run), answers);
    runner.compare(
        new Contender("No callers", length -> like(length, quietBacklog, () -> {})),
        new Contender(
            "Refreshing",
            length -> like(length, busyBacklog, () -> requestTrending("like", 24, ""))));
    runner.note(
        "largest backlog: %,d refreshing, %,d with no callers",
        busyBacklog.get(), quietBacklog.get());
    requestTrending("like", 24, "");
    var runs = runner.alternate(List.of(answers)).get(0);
    runner.note(
        "answers: %s a second, p99 %s ms",
        Report.spread(runs, TimedRun::rate),
        Report.spread(runs, run -> run.answers().p99Micros() / 1e3));
    answers.checkFailures(runs);
    ExpectedTotal.exactly(tallygate.storedLikes() - seededLikes)
        .check(sql.number(GAINS) - seededGains);
  }

  private List<JsonObject> requestTrending(String counter, int hours, String tag) {
    String path = "/v1/trending/post/" + counter + "?hours=" + hours + Tags.parameter(tag);
    var reply = tallygate.client().call("GET", path);
    if (reply.status() != 200 || reply.items().isEmpty() || reply.body().containsKey("degraded")) {
      throw new BenchException("Trending answered " + reply.status() + ": " + reply.text());
    }
    return reply.items();
  }

  private TimedRun like(Duration length, LongAccumulator backlog, Runnable caller) {
    var run = Concurrently.start(1, only -> tallygate.run(length));
    var polls = List.<Runnable>of(caller, () -> backlog.accumulate(tallygate.backlog()));
    Concurrently.run(
        polls.size(),
        poll -> {
          while (!run.isDone()) {
            polls.get(poll).run();
            Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
          }
          return poll;
        });
    return afterRankingsEnd(run.join().get(0));
  }

  /** A ranking that outlasts its run must not slow the next one. */
  private TimedRun afterRankingsEnd(TimedRun run) {
    Waiting.until(
        "no ranking runs",
        Duration.ofMinutes(1),
        () -> sql.number(RANKINGS, firstLine(RANK_LEADERS), firstLine(SCAN)) == 0);
    return run;
  }

  private static String firstLine(String resource) {
    return ScriptResources.read(resource).lines().findFirst().orElseThrow();
  }
}
