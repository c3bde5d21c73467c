package io.tallygate.counters;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The account of all batches that this gateway keeps, across event loops and partitions. */
public final class ReplayBufferBudget {
  /** A quarter of the smallest heap that the gateway is meant for. */
  private static final long MAX_BYTES = 64L << 20;

  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong changes = new AtomicLong();
  private final List<Supplier<Duration>> ages = new CopyOnWriteArrayList<>();

  /** The acknowledged changes that are not yet known to be in PostgreSQL. */
  public long changes() {
    return changes.get();
  }

  /** How long the oldest of them has been kept; zero if there are none. */
  public Duration oldestAge() {
    return ages.stream().map(Supplier::get).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }

  boolean isFull() {
    return bytes.get() >= MAX_BYTES;
  }

  void register(Supplier<Duration> ageOfOldest) {
    ages.add(ageOfOldest);
  }

  void adjust(long byBytes, long byChanges) {
    bytes.addAndGet(byBytes);
    changes.addAndGet(byChanges);
  }
}
