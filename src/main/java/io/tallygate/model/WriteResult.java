package io.tallygate.model;

import org.jspecify.annotations.Nullable;

/**
 * A verdict with its circumstances.
 *
 * @param before the reaction that a tap met, if there was one
 * @param reason why PostgreSQL would not take the change; otherwise empty
 */
public record WriteResult(WriteStatus status, @Nullable Reaction before, String reason) {

  public static WriteResult of(WriteStatus status, @Nullable Reaction before) {
    return new WriteResult(status, before, "");
  }

  /** Receives the movements of counts. */
  @FunctionalInterface
  public interface DeltaConsumer {
    void accept(int counter, long delta);
  }

  /** Tells the mover how the change moved its target's counts. */
  public void forEachDelta(Change change, DeltaConsumer consumer) {
    if (status != WriteStatus.CHANGED) {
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
