package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import io.tallygate.app.dev.Loopback;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.TestRedis;
import java.time.Duration;
import java.util.List;

/**
 * Compares the gateway with the two usual designs for likes: a transaction for each like, and a
 * Redis script call for each like. Both run on one post, with no HTTP in front of them.
 */
final class UsualDesignsCase {
  private static final int CALLS_AT_A_TIME = 50_000;
  private static final String TABLES =
      """
      CREATE TABLE posts (id bigint PRIMARY KEY, likes bigint);
      CREATE TABLE likes (post bigint, fan bigint, at timestamptz, PRIMARY KEY (post, fan));
      INSERT INTO posts VALUES (1, 0)
      """;
  private static final String LIKE =
      """
      \\set fan random(1, 1000000000000000000)
      INSERT INTO likes VALUES (1, :fan, now());
      UPDATE posts SET likes = likes + 1 WHERE id = 1;
      """;

  private UsualDesignsCase() {}

  static void measure(CaseRunner runner) {
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT);
        var redis = TestRedis.start()) {
      var postgres = tallygate.postgres();
      postgres.sql().run(TABLES);
      int connections = runner.wrk().connections();
      var pgbench = new Pgbench(postgres, LIKE, connections, 1, "SELECT likes FROM posts");
      var ours = new Contender("Tallygate", tallygate::run);
      runner.warmUp(ours);
      runner.compare(
          ours,
          new Contender("Transaction", pgbench::run),
          new Contender("Script call", length -> callScript(redis, connections, length)));
    }
  }

  private static TimedRun callScript(TestRedis redis, int connections, Duration length) {
    redis.command("FLUSHALL");
    var sha =
        redis.command("SCRIPT", "LOAD", ScriptResources.read(RequestTemplate.LIKE.webdisScript()));
    var run = TimedRun.measure(List.of(redis), () -> repeat(redis, connections, sha, length));
    // Users are drawn at random, so a few come twice.
    long calls = run.answers().confirmed();
    new ExpectedTotal(calls * 99 / 100, calls + calls / 100)
        .check(Long.parseLong(redis.command("HGET", "post:1", "like")));
    return new TimedRun(run.answers(), run.elapsed(), List.of(Duration.ZERO, run.cpu().get(0)));
  }

  /**
   * redis-benchmark takes a number of calls instead of a duration, so it is run until the time is
   * up.
   */
  private static ResponseStats repeat(
      TestRedis redis, int connections, String sha, Duration length) {
    long calls = 0;
    for (var clock = Stopwatch.createStarted(); clock.elapsed().compareTo(length) < 0; ) {
      StoreTools.run(
          "redis-benchmark",
          "-q",
          "-h",
          Loopback.HOST,
          "-p",
          "" + redis.port(),
          "-c",
          "" + connections,
          "-n",
          "" + CALLS_AT_A_TIME,
          "-r",
          "" + Integer.MAX_VALUE,
          "EVALSHA",
          sha,
          "0",
          calls + "-__rand_int__", // two runs can have the same random seed
          "1");
      calls += CALLS_AT_A_TIME;
    }
    return ResponseStats.untimed(calls, 0);
  }
}
