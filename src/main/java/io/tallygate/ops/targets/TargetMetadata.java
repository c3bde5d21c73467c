package io.tallygate.ops.targets;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.tallygate.model.Micros;
import io.tallygate.model.TargetState;
import io.vertx.sqlclient.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about a target besides its counts.
 *
 * @param owner null in the user type, where the target's id is its owner
 * @param deletedAt when it was last deleted or emptied, in microseconds since 1970, or -1
 */
record TargetMetadata(
    TargetState state, @Nullable String owner, List<String> tags, Cleanup cleanup, long deletedAt) {

  /** What a job is doing with the target's rows. Meanwhile, callers see the target as deleted. */
  enum Cleanup {
    NONE,
    /**
     * It is about to be merged, and the changes that it has acknowledged are still being stored.
     */
    DRAINING,
    MOVING,
    EMPTYING;

    String word() {
      return Ascii.toLowerCase(name());
    }
  }

  static TargetMetadata of(Row row) {
    return new TargetMetadata(
        requireNonNull(TargetState.ofWord(row.getString("state"))),
        row.getString("owner"),
        List.of(row.getArrayOfStrings("tags")),
        Cleanup.valueOf(Ascii.toUpperCase(row.getString("cleanup"))),
        row.getLong("deleted_at"));
  }

  boolean isDeleted() {
    return state == TargetState.DELETED || cleanup != Cleanup.NONE;
  }

  TargetMetadata withState(TargetState next) {
    return new TargetMetadata(next, owner, tags, cleanup, deletedAt);
  }

  TargetMetadata withOwner(@Nullable String next) {
    return new TargetMetadata(state, next, tags, cleanup, deletedAt);
  }

  TargetMetadata withTags(List<String> next) {
    return new TargetMetadata(state, owner, next, cleanup, deletedAt);
  }

  TargetMetadata withCleanup(Cleanup next) {
    return new TargetMetadata(state, owner, tags, next, deletedAt);
  }

  /**
   * From now on, the store drops the target's changes. Its owner stays, and may delete it again.
   */
  TargetMetadata closed(Cleanup next) {
    return new TargetMetadata(state, owner, List.of(), next, Micros.now());
  }
}
