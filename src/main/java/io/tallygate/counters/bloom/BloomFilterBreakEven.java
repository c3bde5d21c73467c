package io.tallygate.counters.bloom;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides when a target's lookups have cost as much as reading all its rows into a Bloom filter.
 * Counting the rows is not free either, so they are counted only as far as the lookups would pay.
 */
final class BloomFilterBreakEven {
  private static final int MIN_LOOKUPS = 4;

  /** With the script call that follows it, a lookup costs about as much as this many rows. */
  private static final int ROWS_PER_LOOKUP = 128;

  /** The largest filter would say "maybe" too often if it held more. */
  private static final int MAX_ROWS = 2 << BloomFilterBuilder.MAX_SCALE;

  private final AtomicLong lookups = new AtomicLong();
  private volatile long threshold = MIN_LOOKUPS;

  /** Returns whether there are enough lookups to count the rows. Safe from any thread. */
  boolean add(int more) {
    return lookups.addAndGet(more) >= threshold;
  }

  /**
   * Spends the lookups so far, and returns the number of rows that they pay for. If the target has
   * that many or more, or the count fails, the next attempt waits for four times the lookups.
   */
  int takeRowLimit() {
    long taken = Math.max(MIN_LOOKUPS, lookups.getAndSet(0));
    threshold = 4 * taken;
    return (int) Math.min(MAX_ROWS, ROWS_PER_LOOKUP * taken);
  }

  /** The filter is rebuilt if it is evicted or outgrown, but only once lookups have paid again. */
  void counted(int rows) {
    threshold = Math.max(MIN_LOOKUPS, 2L * rows / ROWS_PER_LOOKUP);
  }
}
