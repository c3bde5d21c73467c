package io.tallygate.model;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL returned for a {@link SnapshotQuery}.
 *
 * @param counts null unless the query asked for them. For a shard, they are its share.
 * @param complete whether these are all of the target's members, and not only the named ones
 * @param movedTo the target's current layout, if the queried shard is closed. The counts are then
 *     those of the whole target, and must not be cached.
 */
public record TargetSnapshot(
    @Nullable List<Count> counts,
    ReactionsAndKeys members,
    boolean complete,
    @Nullable ShardLayout movedTo) {

  /** The query must have asked for the counts. */
  public TargetAccess access() {
    for (Count count : Objects.requireNonNull(counts)) {
      if (count.isAccess()) {
        return TargetAccess.of(count.value());
      }
    }
    return TargetAccess.DEFAULT;
  }
}
