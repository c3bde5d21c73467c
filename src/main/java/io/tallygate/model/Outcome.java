package io.tallygate.model;

import org.jspecify.annotations.Nullable;

/**
 * A verdict with its circumstances.
 *
 * @param before the reaction that a tap met, if there was one
 * @param reason why PostgreSQL would not take the change; otherwise empty
 */
public record Outcome(Verdict verdict, @Nullable Reaction before, String reason) {

  public static Outcome of(Verdict verdict, @Nullable Reaction before) {
    return new Outcome(verdict, before, "");
  }

  /** Receives the movements of counts. */
  @FunctionalInterface
  public interface Mover {
    void move(int counter, long delta);
  }

  /** Tells the mover how the change moved its target's counts. */
  public void moves(Change change, Mover mover) {
    if (verdict != Verdict.CHANGED) {
      return;
    }
    if (change instanceof Change.Addition addition) {
      mover.move(addition.counter(), addition.delta());
    } else if (change instanceof Change.Tap tap) {
      if (before != null && before.choice() != Reaction.NONE) {
        mover.move(before.choice(), -1);
      }
      if (tap.on()) {
        mover.move(tap.counter(), 1);
      }
    }
  }
}
