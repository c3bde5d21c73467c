package io.tallygate.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Something that can be put under load for a given time.
 *
 * @param broken whether it runs with a fault, so that requests may fail
 */
record Contender(String name, Function<Duration, TimedRun> load, boolean broken) {
  Contender(String name, Function<Duration, TimedRun> load) {
    this(name, load, false);
  }

  TimedRun run(Duration length) {
    return load.apply(length);
  }

  void checkFailures(List<TimedRun> runs) {
    long failed = runs.stream().mapToLong(run -> run.answers().failed()).sum();
    if (failed > 0 && !broken) {
      throw new BenchException(
          failed + " requests to " + name + " failed while nothing was broken");
    }
  }
}
