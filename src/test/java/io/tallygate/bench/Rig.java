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

/** The tools and options that one case runs with. */
record Rig(
    Case measured,
    Wrk wrk,
    Jvm gatewayJvm,
    int webdisThreads,
    int idleConnections,
    int rounds,
    Duration length,
    Duration warmUp,
    int scalePercent) {
  private static final Duration COMPILER_SPELL = Duration.ofSeconds(3);

  int scaled(int fullSize) {
    return Math.toIntExact((long) fullSize * scalePercent / 100);
  }

  /** Ends with an idle spell, as the JVM's optimising compiler gets little time on busy cores. */
  void warmUp(Contender... contenders) {
    Stream.of(contenders).forEach(each -> each.run(warmUp));
    Uninterruptibles.sleepUninterruptibly(Collections.min(List.of(warmUp, COMPILER_SPELL)));
  }

  /** Lets them take turns, and returns the runs of each. */
  List<List<Run>> alternate(List<Contender> contenders) {
    var runs = contenders.stream().<List<Run>>map(each -> new ArrayList<>()).toList();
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

  /** Prints a figure that the table has no column for. */
  @FormatMethod
  void note(String pattern, Object... values) {
    System.out.println(Report.note(measured, String.format(Locale.ROOT, pattern, values)));
  }
}
