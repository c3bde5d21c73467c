package io.tallygate.counters;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.CacheFill;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.TargetView;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.redis.PerPartition;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Reads from Redis, loads what is missing there, and falls back to PostgreSQL. */
public final class CachedReader implements SingleShardReader {
  private static final Duration ACCESS_TIMEOUT = Duration.ofMillis(250);

  private final PerPartition<RedisPartitionReader> partitions;
  private final CacheLoader loader;
  private final DatabaseReader fallback;

  public CachedReader(
      PerPartition<RedisPartitionReader> partitions, CacheLoader loader, DatabaseReader fallback) {
    this.partitions = partitions;
    this.loader = loader;
    this.fallback = fallback;
  }

  @Override
  public Future<List<ShardResult>> read(List<ShardRead> reads) {
    List<RedisPartitionReader> all = partitions.get();
    return Futures.forEachGroup(reads, read -> read.target().partitionAmong(all), this::read);
  }

  private Future<List<ShardResult>> read(RedisPartitionReader partition, List<ShardRead> reads) {
    return partition
        .read(reads)
        .compose(outcomes -> Futures.forEachPair(reads, outcomes, this::follow))
        .otherwise(failure -> Collections.nCopies(reads.size(), ShardResult.ofProblem(failure)));
  }

  private Future<ShardResult> follow(ShardRead read, CacheReadOutcome outcome) {
    if (outcome instanceof CacheReadOutcome.Hit hit) {
      return hit.answer() instanceof TargetView view && view.degraded()
          ? withStoredAccess(read, view)
          : succeededFuture(ShardResult.of(hit.answer()));
    } else if (outcome instanceof CacheReadOutcome.NeedsScript) {
      return readByScript(read, CacheFill.NONE).otherwise(ShardResult::ofProblem);
    } else if (outcome instanceof CacheReadOutcome.NeedsFilter undecided) {
      return partitionOf(read).readFilter(undecided).compose(decided -> follow(read, decided));
    } else if (outcome instanceof CacheReadOutcome.Miss miss) {
      return loader
          .load(read, miss.miss())
          .compose(fill -> readByScript(read, fill))
          .otherwise(ShardResult::ofProblem);
    }
    return fallback.read(List.of(read)).map(results -> results.get(0));
  }

  /**
   * A stale count is better than none, but a stale state could show a hidden target. So PostgreSQL
   * is asked for that, and the cached one stands only if there is no prompt answer.
   */
  private Future<ShardResult> withStoredAccess(ShardRead read, TargetView stale) {
    var withoutUser = new ShardRead(read.target(), read.type(), null, read.receivedNanos());
    return Timeouts.within(ACCESS_TIMEOUT, fallback.read(List.of(withoutUser)))
        .map(
            results ->
                results.get(0) instanceof ShardResult.Answered one
                        && one.answer() instanceof TargetView stored
                    ? stale.withAccess(stored.access())
                    : stale)
        .otherwise(stale)
        .map(ShardResult::of);
  }

  private Future<ShardResult> readByScript(ShardRead read, CacheFill fill) {
    ShardLayout movedTo = fill.movedTo();
    return movedTo == null
        ? partitionOf(read).readByScript(read, fill).compose(outcome -> follow(read, outcome))
        : succeededFuture(new ShardResult.Moved(movedTo));
  }

  private RedisPartitionReader partitionOf(ShardRead read) {
    return read.target().partitionAmong(partitions.get());
  }
}
