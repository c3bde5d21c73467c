package io.tallygate.counters.cache;

import io.tallygate.model.Target;
import io.tallygate.platform.redis.KeyListener;
import io.tallygate.platform.redis.Partition;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One event loop's copies of cached targets, which Redis keeps valid by client-side caching.
 *
 * <p>A copy is never trusted alone. A read still goes to Redis with its batch, which ends in a
 * script that reads the watermarks. Redis reports every earlier change before it replies to that,
 * so a copy that is still current at the reply is as new as an HMGET would have been.
 *
 * <p>The oldest copies make room for new ones. A map does that here, because Caffeine's lookups
 * took 5% of the gateway's time for a feed.
 */
public final class NearCache implements KeyListener {
  private static final Logger log = LoggerFactory.getLogger(NearCache.class);

  private final long maxBytes;
  private final Map<Target, TargetCopy> copies = new LinkedHashMap<>();
  private long bytes;

  private int partitionCount;
  private final Map<Partition, Long> epochs = new HashMap<>();

  /** By the key of a partition's state: its stream's last entry, until a change is reported. */
  private final Map<String, Long> lastEntries = new HashMap<>();

  private boolean reportsAreLate;

  public NearCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  public @Nullable TargetCopy get(Target target) {
    return copies.get(target);
  }

  TargetCopy getOrAdd(Target target) {
    TargetCopy copy = copies.get(target);
    if (copy == null) {
      shrinkTo(maxBytes);
      copy = new TargetCopy();
      copies.put(target, copy);
      bytes += copy.bytes();
    }
    return copy;
  }

  /** Every change to a copy goes through here, so that the sum of their sizes stays right. */
  void update(Target target, Consumer<TargetCopy> change) {
    TargetCopy copy = copies.get(target);
    if (copy != null) {
      bytes -= copy.bytes();
      change.accept(copy);
      bytes += copy.bytes();
    }
  }

  /**
   * Drops every copy, unless Redis can be relied on to have reported all changes. It cannot across
   * epochs, because the partition may have moved to another server. Nor can it once the targets
   * have other keys, because the number of partitions has changed.
   *
   * <p>A proxy may pass the reports on late. That soon shows, as a stream that has grown although
   * no change to its partition's state was reported.
   */
  void validate(Partition partition, Watermarks now, boolean tracked) {
    boolean repartitioned = !epochs.isEmpty() && partition.count() != partitionCount;
    partitionCount = partition.count();
    if (repartitioned) {
      epochs.clear();
    }
    Long epoch = epochs.put(partition, now.epoch());
    if (!tracked || repartitioned || (epoch != null && epoch != now.epoch())) {
      anyKeyChanged();
      return;
    }
    Long lastEntry = lastEntries.put(RedisKeys.state(partition), now.last());
    if (lastEntry != null && lastEntry != now.last() && !reportsAreLate) {
      log.warn("Redis did not report a change in time, so the near cache is off until a restart");
      reportsAreLate = true;
    }
    shrinkTo(reportsAreLate ? 0 : maxBytes);
  }

  /** A batch may still hold an evicted copy, and no report would reach it any more. */
  private void shrinkTo(long limit) {
    for (var oldest = copies.values().iterator(); bytes > limit; oldest.remove()) {
      TargetCopy copy = oldest.next();
      bytes -= copy.bytes();
      copy.clear();
    }
  }

  @Override
  public void keyChanged(String key) {
    if (RedisKeys.isTarget(key)) {
      update(RedisKeys.target(key), TargetCopy::invalidate);
    } else {
      lastEntries.remove(key);
    }
  }

  @Override
  public void anyKeyChanged() {
    shrinkTo(0);
    lastEntries.clear();
  }
}
