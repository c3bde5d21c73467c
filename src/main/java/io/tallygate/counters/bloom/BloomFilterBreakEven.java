package io.tallygate.counters.bloom;

import java.util.concurrent.atomic.AtomicLong;

/** Weighs the lookups that a sieve might have spared against the rows that building it reads. */
final class BloomFilterBreakEven {
  static final int FEWEST_LOOKUPS = 4000;

  /** One lookup costs about as much as reading this many rows in a row. */
  private static final int ROWS_PER_LOOKUP = 20;

  private final AtomicLong lookups = new AtomicLong();
  private volatile long enough = FEWEST_LOOKUPS;

  /** Returns whether the rows are now worth counting. Safe from any thread. */
  boolean add(int more) {
    return lookups.addAndGet(more) >= enough;
  }

  /** Takes the lookups so far. Should the count fail, twice as many are needed for the next. */
  long take() {
    long taken = lookups.getAndSet(0);
    enough = 2 * taken;
    return taken;
  }

  /**
   * Whether the lookups that were taken pay for reading these rows. Half the price will do: each
   * lookup tends to add a row, so the price of the last count is always outdated.
   */
  boolean pays(long taken, long rows) {
    enough = Math.max(FEWEST_LOOKUPS, rows / ROWS_PER_LOOKUP);
    return 2 * taken > enough;
  }
}
