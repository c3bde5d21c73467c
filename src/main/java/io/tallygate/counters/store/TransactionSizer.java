package io.tallygate.counters.store;

import com.google.common.primitives.Ints;
import java.time.Duration;

/**
 * Decides how many changes one transaction may store, from how long recent ones took. However slow
 * PostgreSQL is for each row, a transaction then ends before its timeout, and the drain makes
 * progress. Safe from any thread.
 */
final class TransactionSizer {

  private static final Duration GOAL = Duration.ofSeconds(1);
  private static final Duration TOO_SLOW = Duration.ofSeconds(2);
  private static final int MAX_CHANGES = 100_000;

  private volatile int limit = MAX_CHANGES;

  int limit() {
    return limit;
  }

  /** A quick transaction counts only if it succeeded and was at least half the limit. */
  void record(int changes, Duration took, boolean succeeded) {
    if (took.compareTo(TOO_SLOW) > 0 || (succeeded && changes >= limit / 2)) {
      long withinGoal = changes * GOAL.toNanos() / Math.max(1, took.toNanos());
      limit = Ints.constrainToRange(Ints.saturatedCast(withinGoal), 1, MAX_CHANGES);
    }
  }
}
