package io.tallygate.counters.groupcommit;

import io.tallygate.counters.cache.CacheWriteThrough;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;

/** Creates a {@link GroupCommit} for each context that needs one. Safe from any thread. */
public record GroupCommitFactory(
    Database database, ChangeListeners listeners, RedisTopology topology) {

  public <W extends GroupCommit.Write, A> GroupCommit<W, A> create(
      Context context, int maxGroup, GroupCommit.Decider<W, A> decider) {
    return new GroupCommit<>(
        context, database, listeners, new CacheWriteThrough(topology), maxGroup, decider);
  }
}
