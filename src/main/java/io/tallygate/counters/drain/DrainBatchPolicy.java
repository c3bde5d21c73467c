package io.tallygate.counters.drain;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.Watermarks;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/**
 * Decides when the drain takes its next batch, and how large that may be.
 *
 * <p>Larger batches cost less for each change, because more changes share one update of a count.
 * But they are stored later, and a long transaction holds its locks. So batches grow only during a
 * rush, and only while PostgreSQL is quick.
 */
final class DrainBatchPolicy {
  static final Duration IDLE = Duration.ofMillis(200);

  /** The pause that lets a batch gather enough changes to be worth a transaction. */
  static final Duration LINGER = Duration.ofMillis(80);

  /** In a rush, how often the drain checks whether the backlog is still growing. */
  static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  private static final Duration MAX_GATHERING = Duration.ofMillis(400);
  private static final Duration QUICK_PER_CHANGE = Duration.ofNanos(50_000);
  private static final int USUAL_SIZE = 4000;
  private static final int RUSH_SIZE = 20_000;
  private static final int RUSH_CHANGES = 1000;

  private final AtomicBoolean hurried = new AtomicBoolean();
  private final Stopwatch gathering = Stopwatch.createUnstarted();
  private final IntSupplier transactionLimit;
  private int preferredSize = USUAL_SIZE;
  private long lastEntry;

  /** A batch never asks for more changes than one transaction may store. */
  DrainBatchPolicy(IntSupplier transactionLimit) {
    this.transactionLimit = transactionLimit;
  }

  int batchSize() {
    return Math.min(preferredSize, transactionLimit.getAsInt());
  }

  /** Ends the gathering, because a caller waits for the next batch. Safe from any thread. */
  void hurry() {
    hurried.set(true);
  }

  /** Whether the drain must ask {@link #isReady} before it takes a batch. */
  boolean isGathering() {
    if (hurried.getAndSet(false)) {
      gathering.reset();
    }
    return gathering.isRunning();
  }

  /** Whether the batch is full, is old, or has stopped growing. That ends the gathering. */
  boolean isReady(Watermarks now) {
    if (now.backlog() >= preferredSize
        || now.last() == lastEntry
        || gathering.elapsed().compareTo(MAX_GATHERING) >= 0) {
      gathering.reset();
    }
    lastEntry = now.last();
    return !gathering.isRunning();
  }

  /** Takes note of a stored batch, and returns the delay before the next. */
  Duration delayAfter(int changes, int invalidations, Duration took) {
    if (changes >= transactionLimit.getAsInt()) {
      return Duration.ZERO;
    }
    boolean wasFull = changes >= preferredSize;
    boolean rush =
        changes >= RUSH_CHANGES && took.compareTo(QUICK_PER_CHANGE.multipliedBy(changes)) < 0;
    preferredSize = rush ? RUSH_SIZE : USUAL_SIZE;
    if (wasFull) {
      return Duration.ZERO;
    }
    if (rush) {
      gathering.reset().start();
      return POLL_INTERVAL;
    }
    return changes + invalidations == 0 ? IDLE : LINGER;
  }
}
