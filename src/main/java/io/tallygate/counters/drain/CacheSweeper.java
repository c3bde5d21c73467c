package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/**
 * Frees the memory of one partition that Redis would not free by itself. Confined to one context.
 *
 * <p>There are two cases. A new epoch leaves the old one's targets behind, and the dirty ones have
 * no TTL. And a full Redis under {@code noeviction} refuses every write, although most of its
 * targets are clean and could be evicted.
 */
final class CacheSweeper {

  private static final Duration IDLE = Duration.ofSeconds(1);
  private static final Duration BETWEEN_PAGES = Duration.ofMillis(10);

  /** Eviction stops at this share of the limit, which makes room but keeps most of the cache. */
  private static final double MEMORY_GOAL = 0.8;

  private final Partition partition;
  private final CacheInspector inspector;
  private final RedisTopology topology;
  private String cursor = CacheInspector.START_CURSOR;
  private boolean sweepRequested;
  private boolean sweepingOldEpochs;
  private boolean freeingMemory;
  private long outOfMemoryErrors;

  CacheSweeper(Partition partition, CacheInspector inspector, RedisTopology topology) {
    this.partition = partition;
    this.inspector = inspector;
    this.topology = topology;
  }

  /** Called when this gateway has opened a new epoch. */
  void sweepOldEpochs() {
    sweepRequested = true;
  }

  Future<Duration> step() {
    long errors = topology.outOfMemoryErrors(partition);
    freeingMemory |= errors != outOfMemoryErrors;
    outOfMemoryErrors = errors;
    if (sweepRequested) {
      sweepRequested = false;
      sweepingOldEpochs = true;
      cursor = CacheInspector.START_CURSOR;
    }
    return freeingMemory || sweepingOldEpochs ? sweepPage().otherwise(IDLE) : succeededFuture(IDLE);
  }

  private Future<Duration> sweepPage() {
    return inspector
        .scanClean(partition, cursor)
        .compose(page -> evictIfFull(page.targets()).map(page.cursor()))
        .map(this::advanceTo);
  }

  private Duration advanceTo(String next) {
    cursor = next;
    if (!next.equals(CacheInspector.START_CURSOR)) {
      return BETWEEN_PAGES;
    }
    sweepingOldEpochs = false;
    freeingMemory = false;
    return IDLE;
  }

  private Future<?> evictIfFull(List<CacheInspector.CleanTarget> clean) {
    if (!freeingMemory) {
      return succeededFuture();
    }
    return inspector
        .evict(partition, clean)
        .compose(evicted -> inspector.server(partition))
        .onSuccess(info -> freeingMemory = info.usedMemory() > MEMORY_GOAL * info.maxMemory());
  }
}
