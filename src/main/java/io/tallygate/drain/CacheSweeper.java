package io.tallygate.drain;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Survey;
import io.tallygate.redis.Partition;
import io.tallygate.redis.Topology;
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
  private static final Duration BETWEEN_PAGES = Duration.ofMillis(5);

  /** Leaves room to fill before Redis is full again, and keeps most of the cache. */
  private static final double MEMORY_GOAL = 0.8;

  private final Partition partition;
  private final Survey survey;
  private final Topology topology;
  private String cursor = Survey.EDGE;
  private boolean sweepingOldEpochs;
  private boolean freeingMemory;
  private long outOfMemoryErrors;

  CacheSweeper(Partition partition, Survey survey, Topology topology) {
    this.partition = partition;
    this.survey = survey;
    this.topology = topology;
  }

  /** This gateway has opened a new epoch. */
  void sweepOldEpochs() {
    sweepingOldEpochs = true;
  }

  Future<Duration> step() {
    long errors = topology.outOfMemoryErrors(partition);
    freeingMemory |= errors != outOfMemoryErrors;
    outOfMemoryErrors = errors;
    if (!cursor.equals(Survey.EDGE) || freeingMemory || sweepingOldEpochs) {
      return sweepPage().otherwise(IDLE);
    }
    return succeededFuture(IDLE);
  }

  /** A walk that has begun goes on to its end, and one that is asked for meanwhile follows it. */
  private Future<Duration> sweepPage() {
    boolean begins = cursor.equals(Survey.EDGE);
    return survey
        .walk(partition, cursor)
        .compose(page -> evictIfFull(page.targets()).map(page.cursor()))
        .map(
            next -> {
              sweepingOldEpochs &= !begins;
              cursor = next;
              freeingMemory &= !next.equals(Survey.EDGE);
              return next.equals(Survey.EDGE) ? IDLE : BETWEEN_PAGES;
            });
  }

  private Future<?> evictIfFull(List<Survey.Settled> stored) {
    if (!freeingMemory) {
      return succeededFuture();
    }
    return survey
        .evict(partition, stored)
        .compose(evicted -> survey.server(partition))
        .onSuccess(
            server -> freeingMemory = server.usedMemory() > MEMORY_GOAL * server.maxMemory());
  }
}
