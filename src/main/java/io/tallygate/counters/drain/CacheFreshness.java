package io.tallygate.counters.drain;

import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.StoredPartitionState;
import io.tallygate.platform.redis.Partition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows whether the cache shows all that PostgreSQL had two seconds ago. If not, its answers must
 * say {@code degraded}.
 *
 * <p>A write that bypasses the cache leaves an invalidation. So once every invalidation that a poll
 * saw is gone, the cache is up to date as of that poll. This does not rely on the drain, which may
 * be waiting for a lock. If PostgreSQL cannot be polled, the two seconds simply run out.
 *
 * <p>One context calls {@link #update}, and any thread may ask.
 */
public final class CacheFreshness {

  private static final long MAX_LAG_NANOS = Duration.ofSeconds(2).toNanos();

  private final Map<Partition, PartitionLag> partitions = new ConcurrentHashMap<>();

  private record Poll(long sentNanos, long lastInvalidation) {}

  private static final class PartitionLag {
    /** The polls whose invalidations have yet to be applied, oldest first. */
    final Deque<Poll> waiting = new ArrayDeque<>();

    volatile long epoch;
    volatile long upToDateNanos = System.nanoTime() - MAX_LAG_NANOS;

    void update(StoredPartitionState status, long sentNanos) {
      waiting.removeIf(poll -> sentNanos - poll.sentNanos() > MAX_LAG_NANOS);
      waiting.add(new Poll(sentNanos, status.lastInvalidation()));
      while (!waiting.isEmpty()
          && (status.firstInvalidation() == 0
              || waiting.getFirst().lastInvalidation() < status.firstInvalidation())) {
        upToDateNanos = waiting.remove().sentNanos();
      }
      epoch = status.live() && !status.hasOlderChangesToReplay() ? status.epoch() : 0;
    }
  }

  CacheFreshness() {}

  /** Forgets a partition that has been replaced. Its answers are no longer fresh. */
  void remove(Partition partition) {
    partitions.remove(partition);
  }

  /** Takes the answer to a poll that was sent at this {@link System#nanoTime}. */
  void update(Partition partition, StoredPartitionState status, long sentNanos) {
    partitions.computeIfAbsent(partition, first -> new PartitionLag()).update(status, sentNanos);
  }

  /** Whether an answer that came with these watermarks can go without {@code degraded}. */
  public boolean isFresh(Partition partition, Watermarks watermarks) {
    PartitionLag lag = partitions.get(partition);
    return lag != null
        && watermarks.epoch() == lag.epoch
        && !watermarks.inheritsBacklog()
        && System.nanoTime() - lag.upToDateNanos < MAX_LAG_NANOS;
  }
}
