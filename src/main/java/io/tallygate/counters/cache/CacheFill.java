package io.tallygate.counters.cache;

import io.tallygate.model.ShardLayout;
import io.tallygate.model.TargetSnapshot;
import org.jspecify.annotations.Nullable;

/** What a script call brings from PostgreSQL, to make up for an earlier miss. */
public sealed interface CacheFill {
  CacheFill NONE = new None();
  CacheFill UNAVAILABLE = new Unavailable();

  /** A first attempt brings nothing. */
  record None() implements CacheFill {}

  /** PostgreSQL is unavailable, so members that the cache does not know are treated as new. */
  record Unavailable() implements CacheFill {}

  /** A snapshot that covers all the call's members, and the fill lease that the miss gave out. */
  record Loaded(long lease, TargetSnapshot snapshot) implements CacheFill {}

  /**
   * The target's layout, if the load found that the shard is closed. Such a fill must not be
   * cached.
   */
  default @Nullable ShardLayout movedTo() {
    return this instanceof Loaded loaded ? loaded.snapshot().movedTo() : null;
  }
}
