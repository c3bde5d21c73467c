package io.tallygate.counters;

import io.vertx.core.Future;
import java.util.List;

/** Writes to a single shard, and knows nothing of the others. An unsplit target is one shard. */
public interface SingleShardWriter {
  /** Applies the writes in order, and returns a result for each. */
  Future<List<ShardResult>> write(ShardWrites writes);
}
