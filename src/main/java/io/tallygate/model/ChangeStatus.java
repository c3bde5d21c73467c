package io.tallygate.model;

import java.util.EnumSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How Redis or PostgreSQL handled one change. */
public enum ChangeStatus {
  CHANGED(null),
  /** It is a repeat, or an increment of zero. */
  UNCHANGED(null),
  /** It lost to a later tap with another choice. */
  SUPERSEDED(null),
  /**
   * Its target was deleted, it is dated before its user's erasure, or it is an import of a removed
   * reaction.
   */
  DROPPED(null),
  /** Its idempotency key was used before with another delta. */
  KEY_REUSED(Problem.KEY_REUSED),
  /** The count would leave its range. */
  OVERFLOW(Problem.OUT_OF_RANGE),
  /** PostgreSQL refused it for a reason other than the range of its count. */
  REFUSED(Problem.REFUSED),
  TARGET_LOCKED(Problem.TARGET_LOCKED),
  TARGET_HIDDEN(Problem.UNKNOWN_TARGET),
  TARGET_DELETED(Problem.TARGET_DELETED),
  OWN_TARGET(Problem.OWN_TARGET);

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of strings and numbers.
  private final @Nullable Problem problem;

  ChangeStatus(@Nullable Problem problem) {
    this.problem = problem;
  }

  /** Whether the caller is told that the write succeeded. */
  public boolean accepted() {
    return problem == null;
  }

  /** Whether this is the problem of a write that its target's state or owner did not allow. */
  public static boolean isRefusalByTarget(Answer answer) {
    return EnumSet.range(TARGET_LOCKED, OWN_TARGET).stream()
        .anyMatch(each -> answer.equals(each.problem));
  }

  /** What the caller is told of a write that was not {@link #accepted}. */
  public Problem problem() {
    return Objects.requireNonNull(problem);
  }
}
