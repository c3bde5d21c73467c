package io.tallygate.counters;

import io.tallygate.counters.cache.CacheHitOrMiss;
import io.tallygate.model.ShardLayout;
import io.tallygate.platform.async.Futures;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How one attempt at a shard's writes ended. {@link CachedWriter} decides what follows each. */
sealed interface CacheWriteOutcome {
  /** Java 17 cannot switch on a sealed type, so each outcome also names its kind. */
  enum Kind {
    APPLIED,
    MISS,
    LOST_RACE,
    BACKLOG_FULL,
    MOVED,
    REDIS_FAULT
  }

  Kind kind();

  static CacheWriteOutcome applied(
      List<Future<ShardResult>> results, Map<Integer, ShardWrites> retries) {
    return retries.isEmpty() ? new Applied(results) : new LostRace(results, retries);
  }

  /** The writes were applied. A durable write's result completes once PostgreSQL has the change. */
  record Applied(List<Future<ShardResult>> results) implements CacheWriteOutcome {
    @Override
    public Kind kind() {
      return Kind.APPLIED;
    }
  }

  /** The cache lacks the target or some of its members, and applied nothing. */
  record Miss(CacheHitOrMiss.Miss miss) implements CacheWriteOutcome {
    @Override
    public Kind kind() {
      return Kind.MISS;
    }
  }

  /**
   * The writes were applied, but some taps lost to an earlier tap only because that one was timed
   * by a clock that is ahead of ours.
   *
   * @param retries by the position of each such tap, the same tap with a time that will win
   */
  record LostRace(List<Future<ShardResult>> results, Map<Integer, ShardWrites> retries)
      implements CacheWriteOutcome {
    @Override
    public Kind kind() {
      return Kind.LOST_RACE;
    }

    Future<List<ShardResult>> retryWith(SingleShardWriter writer) {
      var all = new ArrayList<>(results);
      retries.forEach(
          (position, retry) -> all.set(position, writer.write(retry).map(one -> one.get(0))));
      return Futures.allOf(all);
    }
  }

  /** Too many changes are waiting for PostgreSQL, so nothing was applied. */
  record BacklogFull() implements CacheWriteOutcome {
    @Override
    public Kind kind() {
      return Kind.BACKLOG_FULL;
    }
  }

  /** The shard is closed, and nothing was applied. */
  record Moved(ShardLayout layout) implements CacheWriteOutcome {
    @Override
    public Kind kind() {
      return Kind.MOVED;
    }
  }

  /**
   * Redis failed, or may have lost data.
   *
   * @param mayBeApplied whether the writes were sent, and no reply said what became of them
   */
  record RedisFault(boolean mayBeApplied) implements CacheWriteOutcome {
    @Override
    public Kind kind() {
      return Kind.REDIS_FAULT;
    }
  }
}
