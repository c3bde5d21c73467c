package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Sends far more likes than the gateway can take while PostgreSQL is down, and then measures its
 * recovery.
 */
final class OverloadCase {
  private static final int CONNECTIONS = 800;
  private static final int CACHED_TARGETS = 100;
  private static final int DEFAULT_BACKLOG = 500_000;
  private static final int EXCESS = 10;
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  private final MeasuredGateway tallygate;
  private final LikeSender sender;

  private OverloadCase(MeasuredGateway tallygate) {
    this.tallygate = tallygate;
    this.sender = new LikeSender(tallygate.client());
  }

  static void measure(CaseRunner runner) {
    var config =
        MeasuredGateway.CONFIG + "redis: { maxBacklog: " + runner.scaled(DEFAULT_BACKLOG) + " }";
    try (var tallygate = MeasuredGateway.start(runner, Workload.HOT, config, RedisNodes.single())) {
      var overload = new OverloadCase(tallygate);
      runner.warmUp(new Contender("Tallygate", overload::fillCache));
      tallygate.postgres().crash();
      overload.flood(runner);
      overload.recover(runner);
    }
  }

  private TimedRun fillCache(Duration length) {
    return tallygate.measure(
        () ->
            sender.send(CACHED_TARGETS, length, connection -> sender.like("cached-" + connection)));
  }

  /**
   * Runs at least the configured rounds, and continues while the gateway still accepts more than a
   * tenth of the likes.
   */
  private void flood(CaseRunner runner) {
    var clock = Stopwatch.createStarted();
    for (int round = 1; clock.elapsed().compareTo(TIMEOUT) < 0; round++) {
      ResponseStats answers = sender.send(CONNECTIONS, runner.length(), this::like);
      tallygate.checkAlive();
      long offered = answers.confirmed() + answers.failed();
      runner.note(
          "%,d likes offered, %,d taken, backlog %,d; all statuses so far: %s",
          offered, answers.confirmed(), tallygate.backlog(), sender.statuses());
      if (!Set.of(200, 503).containsAll(sender.statuses().keySet())) {
        throw new BenchException("Some likes got neither 200 nor 503; 0 stands for no answer");
      }
      if (round >= runner.rounds() && offered >= EXCESS * answers.confirmed()) {
        return;
      }
    }
    throw new BenchException("The gateway was not overloaded within " + TIMEOUT);
  }

  /**
   * The connections are split evenly four ways: batches or single likes, on cached or uncached
   * targets.
   */
  private void like(int connection) {
    var kind = connection % 4 < 2 ? "cached-" : "uncached-";
    var target = kind + ThreadLocalRandom.current().nextInt(CACHED_TARGETS);
    if (connection % 2 == 0) {
      sender.likeInBatch(target);
    } else {
      sender.like(target);
    }
  }

  private void recover(CaseRunner runner) {
    var client = tallygate.client();
    tallygate.postgres().restart();
    var clock = Stopwatch.createStarted();
    Waiting.until(
        "a new post can be liked",
        TIMEOUT,
        () -> client.react("new", "like", "ada").status() == 200);
    long servingMillis = clock.elapsed().toMillis();
    client.awaitDrained(TIMEOUT);
    runner.note(
        "with PostgreSQL back: served after %,d ms, drained after %,d ms",
        servingMillis, clock.elapsed().toMillis());
    var stored =
        Set.copyOf(tallygate.postgres().sql().column("SELECT user_id FROM tallygate.reactions"));
    long lost = sender.acknowledgedButNotAmong(stored);
    runner.note("%,d likes stored, %,d acknowledged ones lost", stored.size(), lost);
    if (lost > 0) {
      throw new BenchException(lost + " acknowledged likes are not stored");
    }
    ExpectedTotal.exactly(stored.size()).check(tallygate.storedLikes());
  }
}
