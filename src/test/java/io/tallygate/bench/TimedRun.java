package io.tallygate.bench;

import com.google.common.base.Stopwatch;
import io.tallygate.bench.Wrk.ResponseStats;
import io.tallygate.testing.Server;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One timed stretch of load.
 *
 * @param cpu the processor time of the HTTP server, of each Redis node and of PostgreSQL; zero or
 *     absent for one that takes no part
 */
record TimedRun(ResponseStats answers, Duration elapsed, List<Duration> cpu) {
  /** Times the work, and what it costs each of the servers. */
  static TimedRun measure(List<Server> servers, Supplier<ResponseStats> work) {
    var before = servers.stream().map(CpuTime::of).toList();
    var clock = Stopwatch.createStarted();
    var answers = work.get();
    var elapsed = clock.elapsed();
    if (answers.confirmed() == 0) {
      throw new BenchException("No request succeeded, and " + answers.failed() + " failed");
    }
    var cpu =
        IntStream.range(0, servers.size())
            .mapToObj(i -> CpuTime.of(servers.get(i)).minus(before.get(i)));
    return new TimedRun(answers, elapsed, cpu.toList());
  }

  /** Returns confirmed requests per second. */
  double rate() {
    return answers.confirmed() * 1e9 / elapsed.toNanos();
  }

  List<Double> cpuMicrosPerRequest() {
    return cpu.stream().map(time -> time.toNanos() / 1e3 / answers.confirmed()).toList();
  }
}
