package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import io.tallygate.bench.Wrk.Answers;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Far more likes than the gateway can take while PostgreSQL is down, and its recovery. */
final class OverloadCase {
  private static final int CONNECTIONS = 800;
  private static final int CACHED_TARGETS = 100;
  private static final int DEFAULT_BACKLOG = 500_000;
  private static final int EXCESS = 10;
  private static final Duration LIMIT = Duration.ofMinutes(3);

  private final Tallygate tallygate;
  private final Crowd crowd;

  private OverloadCase(Tallygate tallygate) {
    this.tallygate = tallygate;
    this.crowd = new Crowd(tallygate.client());
  }

  static void measure(Rig rig) {
    var config = Tallygate.CONFIG + "redis: { maxBacklog: " + rig.scaled(DEFAULT_BACKLOG) + " }";
    try (var tallygate = Tallygate.start(rig, Workload.HOT, config, RedisNodes.single())) {
      var overload = new OverloadCase(tallygate);
      rig.warmUp(new Contender("Tallygate", overload::fillCache));
      tallygate.postgres().crash();
      overload.flood(rig);
      overload.recover(rig);
    }
  }

  private Run fillCache(Duration length) {
    return tallygate.measure(
        () -> crowd.send(CACHED_TARGETS, length, connection -> crowd.like("cached-" + connection)));
  }

  /** Goes on past its rounds while the gateway still has room for more than a tenth. */
  private void flood(Rig rig) {
    var clock = Stopwatch.createStarted();
    for (int round = 1; clock.elapsed().compareTo(LIMIT) < 0; round++) {
      Answers answers = crowd.send(CONNECTIONS, rig.length(), this::like);
      tallygate.checkAlive();
      long offered = answers.confirmed() + answers.failed();
      rig.note(
          "%,d likes offered, %,d taken, backlog %,d; all statuses so far: %s",
          offered, answers.confirmed(), tallygate.backlog(), crowd.statuses());
      if (!Set.of(200, 503).containsAll(crowd.statuses().keySet())) {
        throw new BenchException("Some likes got neither 200 nor 503; 0 stands for no answer");
      }
      if (round >= rig.rounds() && offered >= EXCESS * answers.confirmed()) {
        return;
      }
    }
    throw new BenchException("The gateway was not overloaded within " + LIMIT);
  }

  /** A quarter of the connections send each mix of batch or single, and cached or not. */
  private void like(int connection) {
    var kind = connection % 4 < 2 ? "cached-" : "uncached-";
    var target = kind + ThreadLocalRandom.current().nextInt(CACHED_TARGETS);
    if (connection % 2 == 0) {
      crowd.likeInBatch(target);
    } else {
      crowd.like(target);
    }
  }

  private void recover(Rig rig) {
    var client = tallygate.client();
    tallygate.postgres().restart();
    var clock = Stopwatch.createStarted();
    Waiting.until(
        "a new post can be liked", LIMIT, () -> client.react("new", "like", "ada").status() == 200);
    long servingMillis = clock.elapsed().toMillis();
    client.awaitDrained(LIMIT);
    rig.note(
        "with PostgreSQL back: served after %,d ms, drained after %,d ms",
        servingMillis, clock.elapsed().toMillis());
    var stored =
        Set.copyOf(tallygate.postgres().sql().column("SELECT user_id FROM tallygate.reactions"));
    long lost = crowd.acknowledgedButNotAmong(stored);
    rig.note("%,d likes stored, %,d acknowledged ones lost", stored.size(), lost);
    if (lost > 0) {
      throw new BenchException(lost + " acknowledged likes are not stored");
    }
    ExpectedTotal.exactly(stored.size()).check(tallygate.storedTotal());
  }
}
