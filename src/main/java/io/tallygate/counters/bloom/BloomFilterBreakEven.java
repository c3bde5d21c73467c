package io.tallygate.counters.bloom;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides when a target's lookups have cost as much as reading all its rows into a Bloom filter.
 * Counting the rows is not free either, so they are counted only as far as the lookups would pay.
 */
final class BloomFilterBreakEven {
  private static final int MIN_LOOKUPS = 4;

  /** A target is busy if its lookups reach this multiple of the threshold before its turn comes. */
  private static final int BUSY_FACTOR = 2;

  /** With the script call that follows it, a lookup costs about as much as this many rows. */
  private static final int ROWS_PER_LOOKUP = 128;

  /** The largest filter would say "maybe" too often if it held more. */
  private static final int MAX_ROWS = 2 << BloomFilterBuilder.MAX_SCALE;

  private final AtomicLong lookups = new AtomicLong();
  private volatile long threshold = MIN_LOOKUPS;

  /** Whether the target grows or is read a lot, so that its next filter gets twice the room. */
  private volatile boolean isBusy;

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
    isBusy |= taken >= BUSY_FACTOR * threshold;
    threshold = 4 * taken;
    return (int) Math.min(MAX_ROWS, ROWS_PER_LOOKUP * taken);
  }

  /** Lookups from before a filter was ready say nothing about whether it is too small. */
  void built() {
    lookups.set(0);
  }

  /**
   * Returns the number of rows to size the filter for. It is rebuilt only once lookups have paid
   * again, which also shows a busy target.
   */
  int capacityFor(int rows) {
    threshold = Math.max(MIN_LOOKUPS, 2L * rows / ROWS_PER_LOOKUP);
    int capacity = isBusy ? 2 * rows : rows;
    isBusy = true;
    return capacity;
  }
}
