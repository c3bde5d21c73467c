package io.tallygate.counters;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.CacheFill;
import io.tallygate.model.ShardLayout;
import io.tallygate.platform.async.Futures;
import io.vertx.core.Future;
import java.util.Collections;
import java.util.List;

/** Reads from Redis, loads what is missing there, and falls back to PostgreSQL. */
public final class CachedReader implements SingleShardReader {
  private final List<RedisPartitionReader> partitions;
  private final CacheLoader loader;
  private final DatabaseReader fallback;

  public CachedReader(
      List<RedisPartitionReader> partitions, CacheLoader loader, DatabaseReader fallback) {
    this.partitions = partitions;
    this.loader = loader;
    this.fallback = fallback;
  }

  @Override
  public Future<List<ShardResult>> read(List<ShardRead> reads) {
    return Futures.forEachGroup(reads, this::partitionOf, this::read);
  }

  private Future<List<ShardResult>> read(RedisPartitionReader partition, List<ShardRead> reads) {
    return partition
        .read(reads)
        .compose(outcomes -> Futures.forEachPair(reads, outcomes, this::follow))
        .otherwise(failure -> Collections.nCopies(reads.size(), ShardResult.ofProblem(failure)));
  }

  private Future<ShardResult> follow(ShardRead read, CacheReadOutcome outcome) {
    if (outcome instanceof CacheReadOutcome.Hit hit) {
      return succeededFuture(ShardResult.of(hit.answer()));
    } else if (outcome instanceof CacheReadOutcome.CopyOutdated) {
      return partitionOf(read)
          .readWithoutCopy(read)
          .compose(again -> follow(read, again))
          .otherwise(ShardResult::ofProblem);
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

  private Future<ShardResult> readByScript(ShardRead read, CacheFill fill) {
    ShardLayout movedTo = fill.movedTo();
    return movedTo == null
        ? partitionOf(read).readByScript(read, fill).compose(outcome -> follow(read, outcome))
        : succeededFuture(new ShardResult.Moved(movedTo));
  }

  private RedisPartitionReader partitionOf(ShardRead read) {
    return read.target().partitionAmong(partitions);
  }
}
