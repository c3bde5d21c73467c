package io.tallygate.counters.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/**
 * Frees the memory of one partition that Redis would not free by itself. Confined to one context.
 *
 * <p>A new epoch leaves the last one's targets behind, and those that had changes waiting have no
 * TTL. And a full Redis under {@code noeviction} refuses every write, though most of what it holds
 * is in PostgreSQL and can go.
 */
final class CacheSweeper {

  private static final Duration IDLE = Duration.ofSeconds(1);
  private static final Duration BETWEEN_PAGES = Duration.ofMillis(10);

  /** Leaves room to fill before Redis is full again, and keeps most of the cache. */
  private static final double MEMORY_GOAL = 0.8;

  private final Partition partition;
  private final CacheScanner scanner;
  private final RedisTopology topology;
  private String cursor = CacheScanner.START_CURSOR;
  private boolean hasOldEpochs;
  private boolean sweepingOldEpochs;
  private boolean freeingMemory;
  private long outOfMemoryErrors;

  CacheSweeper(Partition partition, CacheScanner scanner, RedisTopology topology) {
    this.partition = partition;
    this.scanner = scanner;
    this.topology = topology;
  }

  /** This gateway has opened a new epoch. */
  void sweepOldEpochs() {
    hasOldEpochs = true;
  }

  Future<Duration> step() {
    long errors = topology.outOfMemoryErrors(partition);
    freeingMemory |= errors != outOfMemoryErrors;
    outOfMemoryErrors = errors;
    if (hasOldEpochs) {
      hasOldEpochs = false;
      sweepingOldEpochs = true;
      cursor = CacheScanner.START_CURSOR;
    }
    return freeingMemory || sweepingOldEpochs ? sweepPage().otherwise(IDLE) : succeededFuture(IDLE);
  }

  private Future<Duration> sweepPage() {
    return scanner
        .scanClean(partition, cursor)
        .compose(page -> evictIfFull(page.targets()).map(page.cursor()))
        .map(
            next -> {
              cursor = next;
              if (!next.equals(CacheScanner.START_CURSOR)) {
                return BETWEEN_PAGES;
              }
              sweepingOldEpochs = false;
              freeingMemory = false;
              return IDLE;
            });
  }

  private Future<?> evictIfFull(List<CacheScanner.CleanTarget> stored) {
    if (!freeingMemory) {
      return succeededFuture();
    }
    return scanner
        .evict(partition, stored)
        .compose(evicted -> scanner.server(partition))
        .onSuccess(
            server -> freeingMemory = server.usedMemory() > MEMORY_GOAL * server.maxMemory());
  }
}
