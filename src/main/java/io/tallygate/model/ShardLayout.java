package io.tallygate.model;

import java.util.List;

/**
 * The shards of one target. A count is the sum of the shards' shares. The first shard's share is
 * the total minus those of the others, so a new layout can start without moving any data.
 */
public record ShardLayout(List<Long> shards, State state) {
  public static final ShardLayout UNSPLIT = new ShardLayout(List.of(Target.UNSPLIT), State.STEADY);

  /** While a layout is being replaced, its shards are closed and the next are not yet open. */
  public enum State {
    STEADY,
    CHANGING,
    /** The change is taking so long that requests should bypass the cache. */
    OVERDUE
  }

  public boolean serves(Target shard) {
    return state == State.STEADY && shards.contains(shard.shard());
  }
}
