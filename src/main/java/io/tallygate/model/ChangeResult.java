package io.tallygate.model;

import org.jspecify.annotations.Nullable;

/**
 * What happened to one change.
 *
 * @param before for a tap, the user's earlier reaction in that group, if there was one
 * @param reason why PostgreSQL refused the change, or empty if it did not
 */
public record ChangeResult(ChangeStatus status, @Nullable Reaction before, String reason) {

  public static ChangeResult of(ChangeStatus status, @Nullable Reaction before) {
    return new ChangeResult(status, before, "");
  }

  @FunctionalInterface
  public interface DeltaConsumer {
    void accept(int counter, long delta);
  }

  /** Reports each count that the change altered. A tap that switches choices alters two. */
  public void forEachDelta(Change change, DeltaConsumer consumer) {
    if (status != ChangeStatus.CHANGED) {
      return;
    }
    if (change instanceof Change.Increment increment) {
      consumer.accept(increment.counter(), increment.delta());
    } else if (change instanceof Change.ReactionChange tap) {
      if (before != null && before.choice() != Reaction.NONE) {
        consumer.accept(before.choice(), -1);
      }
      if (tap.on()) {
        consumer.accept(tap.counter(), 1);
      }
    }
  }
}
