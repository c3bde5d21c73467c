package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;

/**
 * Measures trending with a million targets in the window, and how much its scans slow the likes.
 */
final class TrendingCase {
  static final String RANK = "/sql/features/rankings/rank.sql";

  private static final String CONFIG =
      "types: { post: { like: { kind: reaction, group: vote, trending: true } } }";
  private static final String PATH = "/v1/trending/post/like";
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final String SEED_GAINS =
      """
      INSERT INTO tallygate.hourly_gains (counter, hour, target, gain)
      SELECT counter, floor(extract(epoch FROM now()) / 3600) - 1, target, value
      FROM tallygate.count_rows
      """;
  private static final String SCANS =
      "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND starts_with(query, ?)";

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
      trending.sql.run(SEED_GAINS);
      trending.sql.run("VACUUM (ANALYZE) tallygate.hourly_gains");
      var scans = IntStream.range(0, runner.rounds()).mapToObj(trending::scan).toList();
      runner.note(
          "a scan of %,d targets: %s ms", targets, Report.spread(scans, Duration::toMillis));
      trending.compare(runner);
    }
  }

  private void compare(CaseRunner runner) {
    var quietBacklog = new LongAccumulator(Math::max, 0);
    var busyBacklog = new LongAccumulator(Math::max, 0);
    var answers =
        new Contender(
            "Answers",
            length -> afterScansEnd(tallygate.request(runner.wrk(), "GET", PATH, length)));
    runner.warmUp(new Contender("Likes", tallygate::run), answers);
    runner.compare(
        new Contender("No callers", length -> like(length, quietBacklog, () -> {})),
        new Contender(
            "Refreshing", length -> like(length, busyBacklog, () -> requestTrending(24))));
    runner.note(
        "largest backlog: %,d refreshing, %,d with no callers",
        busyBacklog.get(), quietBacklog.get());
    requestTrending(24);
    var runs = runner.alternate(List.of(answers)).get(0);
    runner.note(
        "answers: %s a second, p99 %s ms",
        Report.spread(runs, TimedRun::rate),
        Report.spread(runs, run -> run.answers().p99Micros() / 1e3));
    answers.checkFailures(runs);
    ExpectedTotal.exactly(tallygate.storedLikes())
        .check(sql.number("SELECT sum(gain) FROM tallygate.hourly_gains"));
  }

  /** Nobody has asked for this window before, so the caller waits for its scan. */
  private Duration scan(int number) {
    var clock = Stopwatch.createStarted();
    requestTrending(25 + number);
    return clock.elapsed();
  }

  private void requestTrending(int hours) {
    var reply = tallygate.client().call("GET", PATH + "?hours=" + hours);
    if (reply.status() != 200 || reply.items().isEmpty() || reply.body().containsKey("degraded")) {
      throw new BenchException("Trending answered " + reply.status() + ": " + reply.text());
    }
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
    return afterScansEnd(run.join().get(0));
  }

  /** A scan that outlasts its run must not slow the next one. */
  private TimedRun afterScansEnd(TimedRun run) {
    String firstLine = ScriptResources.read(RANK).lines().findFirst().orElseThrow();
    Waiting.until("no scan runs", Duration.ofMinutes(1), () -> sql.number(SCANS, firstLine) == 0);
    return run;
  }
}
