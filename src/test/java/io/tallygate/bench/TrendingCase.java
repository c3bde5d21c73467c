package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.testing.Sql;
import io.tallygate.testing.Together;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;

/** Trending with a million targets in the window, and what its scans cost the likes. */
final class TrendingCase {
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
      "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE '-- Ranks%'";

  private final Tallygate tallygate;
  private final Sql sql;

  private TrendingCase(Tallygate tallygate) {
    this.tallygate = tallygate;
    this.sql = tallygate.postgres().sql();
  }

  static void measure(Rig rig) {
    try (var tallygate = Tallygate.start(rig, Workload.SPREAD, CONFIG, RedisNodes.single())) {
      int targets = rig.scaled(1_000_000);
      tallygate.seed(targets, targets, 0);
      var trending = new TrendingCase(tallygate);
      trending.sql.run(SEED_GAINS);
      trending.sql.run("VACUUM (ANALYZE) tallygate.hourly_gains");
      var scans = IntStream.range(0, rig.rounds()).mapToObj(trending::scan).toList();
      rig.note("a scan of %,d targets: %s ms", targets, Report.spread(scans, Duration::toMillis));
      trending.compare(rig);
    }
  }

  private void compare(Rig rig) {
    var quietBacklog = new LongAccumulator(Math::max, 0);
    var busyBacklog = new LongAccumulator(Math::max, 0);
    var answers =
        new Contender(
            "Answers", length -> settled(tallygate.request(rig.wrk(), "GET", PATH, length)));
    rig.warmUp(new Contender("Likes", tallygate::run), answers);
    rig.compare(
        new Contender("No callers", length -> like(length, quietBacklog, () -> {})),
        new Contender("Refreshing", length -> like(length, busyBacklog, () -> ask(24))));
    rig.note(
        "largest backlog: %,d refreshing, %,d with no callers",
        busyBacklog.get(), quietBacklog.get());
    ask(24);
    var runs = rig.alternate(List.of(answers)).get(0);
    rig.note(
        "answers: %s a second, p99 %s ms",
        Report.spread(runs, Run::rate),
        Report.spread(runs, run -> run.answers().p99Micros() / 1e3));
    answers.checkFailures(runs);
    ExpectedTotal.exactly(tallygate.storedTotal())
        .check(sql.number("SELECT sum(gain) FROM tallygate.hourly_gains"));
  }

  /** Nobody has asked for this window before, so the caller waits for its scan. */
  private Duration scan(int number) {
    var clock = Stopwatch.createStarted();
    ask(25 + number);
    return clock.elapsed();
  }

  private void ask(int hours) {
    var reply = tallygate.client().call("GET", PATH + "?hours=" + hours);
    if (reply.status() != 200 || reply.items().isEmpty() || reply.body().containsKey("degraded")) {
      throw new BenchException("Trending answered " + reply.status() + ": " + reply.text());
    }
  }

  private Run like(Duration length, LongAccumulator backlog, Runnable caller) {
    var run = Together.start(1, only -> tallygate.run(length));
    var polls = List.<Runnable>of(caller, () -> backlog.accumulate(tallygate.backlog()));
    Together.run(
        polls.size(),
        poll -> {
          while (!run.isDone()) {
            polls.get(poll).run();
            Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
          }
          return poll;
        });
    return settled(run.join().get(0));
  }

  /** A scan that outlasts its run must not slow the next one. */
  private Run settled(Run run) {
    Waiting.until("no scan runs", Duration.ofMinutes(1), () -> sql.number(SCANS) == 0);
    return run;
  }
}
