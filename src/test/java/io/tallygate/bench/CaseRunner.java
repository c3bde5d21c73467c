package io.tallygate.bench;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.FormatMethod;
import io.tallygate.testing.Jvm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Holds the options of one case, runs its contenders, and prints their results. */
record CaseRunner(
    BenchCase measured,
    Wrk wrk,
    Jvm gatewayJvm,
    int webdisThreads,
    int idleConnections,
    int rounds,
    Duration length,
    Duration warmUp,
    int scalePercent) {
  private static final Duration JIT_PAUSE = Duration.ofSeconds(3);

  int scaled(int fullSize) {
    return Math.toIntExact((long) fullSize * scalePercent / 100);
  }

  /**
   * Ends with an idle period, because the JVM's optimising compiler gets little time while the
   * cores are busy.
   */
  void warmUp(Contender... contenders) {
    Stream.of(contenders).forEach(each -> each.run(warmUp));
    Uninterruptibles.sleepUninterruptibly(Collections.min(List.of(warmUp, JIT_PAUSE)));
  }

  /** Runs the contenders in turns, and returns the runs of each. */
  List<List<TimedRun>> alternate(List<Contender> contenders) {
    var runs = contenders.stream().<List<TimedRun>>map(each -> new ArrayList<>()).toList();
    for (int turn = 0; turn < rounds * contenders.size(); turn++) {
      int next = turn % contenders.size();
      runs.get(next).add(contenders.get(next).run(length));
    }
    return runs;
  }

  /** Prints each subject beside the baseline. */
  void compare(Contender baseline, Contender... subjects) {
    var all = Stream.concat(Stream.of(baseline), Stream.of(subjects)).toList();
    var runs = alternate(all);
    for (int i = 1; i < all.size(); i++) {
      var pairs = Streams.zip(runs.get(i).stream(), runs.get(0).stream(), Comparison.Round::new);
      var comparison = new Comparison(all.get(i).name(), baseline.name(), pairs.toList());
      System.out.println(Report.rows(measured, comparison));
    }
    for (int i = 0; i < all.size(); i++) {
      all.get(i).checkFailures(runs.get(i));
    }
  }

  /** Prints a result that the table has no column for. */
  @FormatMethod
  void note(String pattern, Object... values) {
    System.out.println(Report.note(measured, String.format(Locale.ROOT, pattern, values)));
  }
}
