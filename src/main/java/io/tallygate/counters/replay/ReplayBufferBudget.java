package io.tallygate.counters.replay;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Adds up what all of this gateway's replay buffers hold, and limits it. Safe from any thread. */
public final class ReplayBufferBudget {
  /** A quarter of the smallest heap that the gateway is meant for. */
  private static final long MAX_BYTES = 64L << 20;

  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong changes = new AtomicLong();
  private final List<Supplier<Duration>> ages = new CopyOnWriteArrayList<>();

  /** The number of acknowledged changes that are not yet known to be in PostgreSQL. */
  public long changes() {
    return changes.get();
  }

  /** The age of the oldest of those changes, or zero if there are none. */
  public Duration oldestAge() {
    return ages.stream().map(Supplier::get).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }

  boolean isFull() {
    return bytes.get() >= MAX_BYTES;
  }

  /** Returns what undoes the call. */
  Runnable register(Supplier<Duration> ageOfOldest) {
    ages.add(ageOfOldest);
    return () -> ages.remove(ageOfOldest);
  }

  void add(long moreBytes, long moreChanges) {
    bytes.addAndGet(moreBytes);
    changes.addAndGet(moreChanges);
  }
}
