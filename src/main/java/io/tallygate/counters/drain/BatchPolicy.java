package io.tallygate.counters.drain;

import com.google.common.base.Stopwatch;
import io.tallygate.counters.cache.Watermarks;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Decides when a drain takes its next round, and how large that may be.
 *
 * <p>Larger rounds cost less for each change, because more changes share a count. But they are
 * stored later, and a slow transaction holds its locks. So rounds grow only during a rush, and
 * while PostgreSQL is quick.
 */
final class BatchPolicy {
  static final Duration IDLE = Duration.ofMillis(200);

  /** Lets a round gather enough changes to be worth a transaction. */
  static final Duration LINGER = Duration.ofMillis(80);

  /** In a rush, how often the drain looks whether the round still grows. */
  static final Duration LOOK_INTERVAL = Duration.ofMillis(20);

  private static final Duration LONGEST_GATHERING = Duration.ofMillis(400);
  private static final Duration QUICK_PER_CHANGE = Duration.ofNanos(50_000);
  private static final int USUAL_ROUND = 4000;
  private static final int LARGE_ROUND = 20_000;
  private static final int RUSH_CHANGES = 1000;

  private final AtomicBoolean hurried = new AtomicBoolean();
  private final Stopwatch gathering = Stopwatch.createUnstarted();
  private int batchSize = USUAL_ROUND;
  private long lastEntry;

  int batchSize() {
    return batchSize;
  }

  /** Somebody waits for the next round. Safe from any thread. */
  void hurry() {
    hurried.set(true);
  }

  /** Whether the drain must ask {@link #isReady} before it takes a round. */
  boolean isGathering() {
    if (hurried.getAndSet(false)) {
      gathering.reset();
    }
    return gathering.isRunning();
  }

  /** Whether the round is full, is old, or has stopped growing. That ends the gathering. */
  boolean isReady(Watermarks now) {
    if (now.backlog() >= batchSize
        || now.last() == lastEntry
        || gathering.elapsed().compareTo(LONGEST_GATHERING) >= 0) {
      gathering.reset();
    }
    lastEntry = now.last();
    return !gathering.isRunning();
  }

  /** Notes a round that was stored, and returns how long to rest. */
  Duration delayAfter(int changes, int markers, Duration took) {
    boolean wasFull = changes >= batchSize;
    boolean rush =
        changes >= RUSH_CHANGES && took.compareTo(QUICK_PER_CHANGE.multipliedBy(changes)) < 0;
    batchSize = rush ? LARGE_ROUND : USUAL_ROUND;
    if (wasFull) {
      return Duration.ZERO;
    }
    if (rush) {
      gathering.reset().start();
      return LOOK_INTERVAL;
    }
    return changes + markers == 0 ? IDLE : LINGER;
  }
}
