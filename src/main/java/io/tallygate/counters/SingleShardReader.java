package io.tallygate.counters;

import io.vertx.core.Future;
import java.util.List;

/** Reads single shards, and knows nothing of how they add up. An unsplit target is one shard. */
public interface SingleShardReader {
  /** Returns a result for each read, in order. The list is not empty, and is from one request. */
  Future<List<ShardResult>> read(List<ShardRead> reads);
}
