package io.tallygate.counters;

import io.tallygate.counters.cache.CacheFill;
import io.tallygate.model.Target;
import org.jspecify.annotations.Nullable;

/**
 * Says which requests in a script call can be merged, so that Redis reads and writes a hot target
 * only once. They must share their cache fill too, because a fill covers only the members that it
 * was loaded for.
 */
record ScriptCallMergeKey(Target target, CacheFill fill) {
  /** Leaves the fill out, because hashing all its members would be slow. */
  @Override
  public int hashCode() {
    return target.hashCode();
  }

  /**
   * Compares fills by identity, for the same reason. Requests that were loaded together share one.
   */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof ScriptCallMergeKey key && fill == key.fill && target.equals(key.target);
  }
}
