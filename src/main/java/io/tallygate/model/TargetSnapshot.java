package io.tallygate.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL holds about one target, as far as it was asked.
 *
 * @param counts null unless they were asked for. A shard's are its share.
 * @param complete whether the members are all that the target has; otherwise they are all of those
 *     that were asked for
 * @param movedTo the target's layout, if that does not serve the shard that was asked about. The
 *     counts are then the whole target's, and must not be cached.
 */
public record TargetSnapshot(
    @Nullable List<Count> counts,
    Members members,
    boolean complete,
    @Nullable ShardLayout movedTo) {}
