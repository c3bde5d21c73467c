package io.tallygate.counters.cache;

import io.tallygate.model.ShardLayout;
import io.tallygate.model.TargetSnapshot;
import org.jspecify.annotations.Nullable;

/** What a script call brings from PostgreSQL, to make up for an earlier miss. */
public sealed interface CacheFill {
  /** A first attempt brings nothing. */
  CacheFill NONE = Empty.NONE;

  /** PostgreSQL is unavailable, so members that the cache does not know are treated as new. */
  CacheFill UNAVAILABLE = Empty.UNAVAILABLE;

  /** The target's layout, if the load found the shard closed. Such a fill must not be cached. */
  @Nullable ShardLayout movedTo();

  enum Empty implements CacheFill {
    NONE,
    UNAVAILABLE;

    @Override
    public @Nullable ShardLayout movedTo() {
      return null;
    }
  }

  /** A snapshot that covers all the call's members, and the fill lease that the miss gave out. */
  record Loaded(long lease, TargetSnapshot snapshot) implements CacheFill {
    @Override
    public @Nullable ShardLayout movedTo() {
      return snapshot.movedTo();
    }
  }
}
