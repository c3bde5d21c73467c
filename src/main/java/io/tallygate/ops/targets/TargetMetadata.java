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
 * @param cleanupId that of the latest {@link Deletion}
 * @param deletedAt the store drops its changes up to this time, in microseconds since 1970
 */
record TargetMetadata(
    TargetState state,
    @Nullable String owner,
    List<String> tags,
    Cleanup cleanup,
    long cleanupId,
    long deletedAt) {

  static final TargetMetadata DEFAULT =
      new TargetMetadata(TargetState.OPEN, null, List.of(), Cleanup.NONE, 0, -1);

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
        row.getLong("cleanup_id"),
        row.getLong("deleted_at"));
  }

  boolean isDeleted() {
    return state == TargetState.DELETED || cleanup != Cleanup.NONE;
  }

  TargetMetadata withState(TargetState next) {
    return new TargetMetadata(next, owner, tags, cleanup, cleanupId, deletedAt);
  }

  TargetMetadata withOwner(@Nullable String next) {
    return new TargetMetadata(state, next, tags, cleanup, cleanupId, deletedAt);
  }

  TargetMetadata withTags(List<String> next) {
    return new TargetMetadata(state, owner, next, cleanup, cleanupId, deletedAt);
  }

  /** Deleted, with no job to remove its rows. */
  TargetMetadata closed() {
    return new TargetMetadata(
        TargetState.DELETED, null, List.of(), cleanup, cleanupId, Micros.now());
  }

  /** The owner stays, so that they can repeat their request. */
  TargetMetadata begin(Deletion deletion, Cleanup first) {
    long closedAt = first == Cleanup.DRAINING ? deletedAt : Micros.now();
    return new TargetMetadata(state, owner, List.of(), first, deletion.id(), closedAt);
  }

  /**
   * Moves the cleanup on, unless that has been done. A deleted target's time moves on too, because
   * a cache that was late to learn of the deletion may have acknowledged changes since.
   */
  TargetMetadata advance(Deletion deletion, Cleanup from, Cleanup to) {
    if (cleanup != from || cleanupId != deletion.id()) {
      return this;
    }
    long closedAt = state == TargetState.DELETED ? Micros.now() : deletedAt;
    return new TargetMetadata(state, owner, tags, to, cleanupId, closedAt);
  }
}
