package io.tallygate.counters.sharding;

import com.google.common.base.Stopwatch;
import io.tallygate.model.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * Finds the targets that this gateway writes to most, in bounded memory.
 *
 * <p>Each event loop keeps a Misra-Gries summary. When that is full, a new target takes one write
 * off all the others. So a target's rate is too low by at most 1/256 of the gateway's total.
 */
public final class HotKeyTracker {
  private static final int CAPACITY = 256;

  private final List<Summary> summaries = new CopyOnWriteArrayList<>();
  private final Stopwatch sinceTaken = Stopwatch.createStarted();

  /** One event loop's counts. Only that loop adds to them, so the lock is rarely contended. */
  static final class Summary {
    private Map<Target, long[]> writes = new HashMap<>();

    synchronized void add(Target target) {
      long[] count = writes.get(target);
      if (count != null) {
        count[0]++;
      } else if (writes.size() < CAPACITY) {
        writes.put(target, new long[] {1});
      } else {
        writes.values().removeIf(other -> --other[0] == 0);
      }
    }

    private synchronized Map<Target, long[]> take() {
      Map<Target, long[]> taken = writes;
      writes = new HashMap<>();
      return taken;
    }
  }

  Summary newSummary() {
    var summary = new Summary();
    summaries.add(summary);
    return summary;
  }

  /** Returns the top rates since the last call, in writes a second. For one caller at a time. */
  public Map<Target, Long> takeRates(int limit) {
    double seconds = Math.max(0.1, sinceTaken.elapsed().toMillis() / 1e3);
    sinceTaken.reset().start();
    var writes = new HashMap<Target, Long>();
    for (Summary summary : summaries) {
      summary.take().forEach((target, count) -> writes.merge(target, count[0], Long::sum));
    }
    return writes.entrySet().stream()
        .sorted(Entry.<Target, Long>comparingByValue().reversed())
        .limit(limit)
        .collect(
            Collectors.toMap(Entry::getKey, top -> (long) Math.ceil(top.getValue() / seconds)));
  }
}
