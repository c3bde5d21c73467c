package io.tallygate.model;

import java.util.List;

/**
 * The shards of one target. A count is the sum of their shares. The first has all that the others
 * have not, so a new layout starts without moving anything.
 */
public record ShardLayout(List<Long> shards, State state) {
  public static final ShardLayout UNSPLIT = new ShardLayout(List.of(Target.UNSPLIT), State.STEADY);

  /** While a layout is being replaced, its shards are closed and the next are not yet open. */
  public enum State {
    STEADY,
    CHANGING,
    /** Changing for so long that requests should go past the cache. */
    OVERDUE
  }

  public boolean serves(Target part) {
    return state == State.STEADY && shards.contains(part.shard());
  }
}
