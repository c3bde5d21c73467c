package io.tallygate.app;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.CounterReader;
import io.tallygate.counters.CounterWriter;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Context;
import io.vertx.core.Future;

/**
 * Where reactions and tallies are kept: in Redis in front of PostgreSQL, or in PostgreSQL alone.
 */
sealed interface CounterBackend permits RedisBackend, DatabaseBackend {
  /** The reader and the writer of one event loop. */
  record Counters(CounterReader reader, CounterWriter writer) {}

  /**
   * Must be called on the event loop that will use the result. Event loops share no queue and no
   * Redis connection.
   */
  Counters countersOn(Context loop);

  default Future<?> start() {
    return succeededFuture();
  }

  /** Asks the partition's drain to run now. */
  default void wakeDrain(Partition partition) {}

  /** Stores what the replay buffers hold, without waiting for the drain any longer. */
  default void replayAll() {}

  default Future<?> stop() {
    return succeededFuture();
  }
}
