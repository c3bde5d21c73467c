package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.bench.EventStreams.Viewer;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.MetricsScrape;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures likes while users with tokens watch streams of live counts, beside the same likes with
 * no streams. The watched posts follow the same law as the likes, so the popular ones always
 * change.
 */
final class StreamsCase {
  private static final int TARGETS_PER_STREAM = 20;
  private static final int PROBES = 20;

  /** One stream in this many has a probe in place of its last post. */
  private static final int STREAMS_PER_WATCHER = 25;

  private static final Duration PROBE_INTERVAL = Duration.ofMillis(70);
  private static final Duration PROMISED_DELAY = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final MeasuredGateway tallygate;
  private final List<String> tokens;
  private final List<List<String>> screens;
  private final List<Round> rounds = new ArrayList<>();
  private int probesUsed;

  private record Round(double eventsPerSecond, List<Double> delaysInSeconds) {}

  private StreamsCase(MeasuredGateway tallygate, List<String> tokens, int streams) {
    this.tallygate = tallygate;
    this.tokens = tokens;
    this.screens = drawScreens(streams);
  }

  static void measure(CaseRunner runner) {
    var users = UserTokens.create();
    var config = MeasuredGateway.CONFIG + users.settings();
    try (var tallygate =
        MeasuredGateway.start(runner, Workload.SPREAD, config, RedisNodes.single())) {
      var streams = new StreamsCase(tallygate, users.all(), runner.scaled(10_000));
      ThroughputCases.compare(
          runner,
          new Contender("No streams", tallygate::run),
          new Contender("Streams", streams::run));
      streams.report(runner);
    }
  }

  /** Draws the posts of each stream by Zipf's law, as {@code traffic.lua} draws those of likes. */
  private static List<List<String>> drawScreens(int streams) {
    double[] weights =
        IntStream.rangeClosed(1, Workload.SPREAD.targets()).mapToDouble(n -> 1.0 / n).toArray();
    Arrays.parallelPrefix(weights, Double::sum);
    var random = new Random(1);
    return Stream.generate(() -> drawScreen(weights, random)).limit(streams).toList();
  }

  private static List<String> drawScreen(double[] cumulativeWeights, Random random) {
    var posts = new LinkedHashSet<String>();
    while (posts.size() < TARGETS_PER_STREAM) {
      double point = random.nextDouble(cumulativeWeights[cumulativeWeights.length - 1]);
      int found = Arrays.binarySearch(cumulativeWeights, point);
      posts.add("" + (found < 0 ? -found : found + 1));
    }
    return List.copyOf(posts);
  }

  private TimedRun run(Duration length) {
    List<Probe> probes =
        Stream.generate(() -> new Probe("probe-" + probesUsed++)).limit(PROBES).toList();
    return withStreams(
        viewers(probes),
        streams -> {
          var refused = Concurrently.start(1, only -> change(probes, length));
          long eventsBefore = streams.events();
          TimedRun run = tallygate.run(length);
          double perSecond = (streams.events() - eventsBefore) * 1e9 / run.elapsed().toNanos();
          if (refused.join().get(0) > 0) {
            throw new BenchException("A change of a probe failed while nothing was broken");
          }
          rounds.add(new Round(perSecond, delays(probes, streams)));
          return run;
        });
  }

  /** Streams that outlast their run must not slow the next one, which is the baseline's. */
  private <T> T withStreams(List<Viewer> viewers, Function<EventStreams, T> work) {
    T result;
    try (var streams = new EventStreams()) {
      streams.open(tallygate.port(), viewers);
      result = work.apply(streams);
      streams.checkStillOpen();
      if (openStreams() != viewers.size()) {
        throw new BenchException(
            "The gateway counts " + openStreams() + " streams, and not " + viewers.size());
      }
    }
    Waiting.until("no stream is open", TIMEOUT, () -> openStreams() == 0);
    return result;
  }

  private List<Viewer> viewers(List<Probe> probes) {
    var viewers = new ArrayList<Viewer>();
    for (int i = 0; i < screens.size(); i++) {
      var posts = new ArrayList<>(screens.get(i));
      boolean probed = !probes.isEmpty() && i % STREAMS_PER_WATCHER == 0;
      Probe probe = probed ? probes.get(i / STREAMS_PER_WATCHER % PROBES) : null;
      if (probe != null) {
        posts.set(TARGETS_PER_STREAM - 1, probe.id());
      }
      String path = "/v1/targets/post?id=" + String.join("&id=", posts);
      viewers.add(
          new Viewer(path, tokens.get(i % tokens.size()), probe == null ? null : probe.watch()));
    }
    return viewers;
  }

  /**
   * Changes the probes in turn, and returns how many changes failed. It stops early, so that the
   * last ones too travel under load.
   */
  private int change(List<Probe> probes, Duration length) {
    int failed = 0;
    Duration probing = Comparators.max(length.minus(PROMISED_DELAY), length.dividedBy(2));
    var clock = Stopwatch.createStarted();
    for (int turn = 0; clock.elapsed().compareTo(probing) < 0; turn++) {
      Probe probe = probes.get(turn % PROBES);
      if (tallygate.client().react(probe.id(), Probe.COUNTER, "prober-" + turn).status() == 200) {
        probe.acknowledge();
      } else {
        failed++;
      }
      Uninterruptibles.sleepUninterruptibly(PROBE_INTERVAL);
    }
    return failed;
  }

  private static List<Double> delays(List<Probe> probes, EventStreams streams) {
    var clock = Stopwatch.createStarted();
    while (!probes.stream().allMatch(Probe::hasArrivedEverywhere)
        && clock.elapsed().compareTo(TIMEOUT) < 0) {
      streams.checkStillOpen();
      Uninterruptibles.sleepUninterruptibly(PROBE_INTERVAL);
    }
    return probes.stream()
        .flatMap(probe -> probe.delays().stream())
        .map(delay -> delay.toMillis() / 1e3)
        .toList();
  }

  private void report(CaseRunner runner) {
    var timed = rounds.subList(rounds.size() - runner.rounds(), rounds.size());
    var delays = timed.stream().flatMap(round -> round.delaysInSeconds().stream()).toList();
    var percentiles = Quantiles.percentiles().indexes(50, 99, 100).compute(delays);
    runner.note(
        "%,d streams watch %,d distinct posts, and get %s events a second",
        screens.size(),
        screens.stream().flatMap(List::stream).distinct().count(),
        Report.spread(timed, Round::eventsPerSecond));
    runner.note(
        "%,d arrivals of changes: p50 %.2f s, p99 %.2f s, max %.2f s",
        delays.size(), percentiles.get(50), percentiles.get(99), percentiles.get(100));
    reportHeap(runner);
  }

  /** This comes last, because its full collections would disturb a timed run. */
  private void reportHeap(CaseRunner runner) {
    long without = tallygate.liveHeapBytes();
    long with =
        withStreams(
            viewers(List.of()),
            streams -> {
              tallygate.run(Duration.ofSeconds(2));
              return tallygate.liveHeapBytes();
            });
    runner.note("live heap: %d MB with streams, %d MB without", with >> 20, without >> 20);
  }

  private long openStreams() {
    return (long) MetricsScrape.of(tallygate.client()).sum("tallygate_streams_open");
  }
}
