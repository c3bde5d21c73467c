package io.tallygate.counters.bloom;

import java.util.concurrent.atomic.AtomicLong;

/** Decides when a target's lookups cost more than reading all its rows into a Bloom filter. */
final class BloomFilterBreakEven {
  static final int MIN_LOOKUPS = 4000;

  /** One lookup costs about as much as scanning this many rows. */
  private static final int ROWS_PER_LOOKUP = 20;

  private final AtomicLong lookups = new AtomicLong();
  private volatile long threshold = MIN_LOOKUPS;

  /** Returns whether there are enough lookups to count the rows. Safe from any thread. */
  boolean add(int more) {
    return lookups.addAndGet(more) >= threshold;
  }

  /** Takes the lookups so far. If counting the rows then fails, a retry needs twice as many. */
  long take() {
    long taken = lookups.getAndSet(0);
    threshold = 2 * taken;
    return taken;
  }

  /**
   * Whether building the filter is cheaper than going on without it. We build at half of
   * break-even, because the target grows with each lookup and might never reach it.
   */
  boolean isWorthBuilding(long taken, long rows) {
    threshold = Math.max(MIN_LOOKUPS, rows / ROWS_PER_LOOKUP);
    return 2 * taken > threshold;
  }
}
