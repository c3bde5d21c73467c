package io.tallygate.model;

/**
 * Whom a write acts as, in the form that a {@link TargetAccess} can be checked against.
 *
 * @param user the acting user's {@link TargetAccess#shorten short} fingerprint, or 0 for none
 * @param mayBeOwner false for a reaction that a target's owner may not give
 */
public record Actor(long user, boolean mayBeOwner) {
  /** A service that names no user, or the gateway itself. */
  public static final Actor NONE = new Actor(0, true);

  /** A caller with no credentials. No owner's fingerprint is this large. */
  public static final Actor VISITOR = new Actor(1L << TargetAccess.OWNER_BITS, true);

  public static Actor of(long fingerprint) {
    return new Actor(TargetAccess.shorten(fingerprint), true);
  }

  public Actor unlessOwner() {
    return new Actor(user, false);
  }

  public boolean isUser() {
    return user != 0;
  }
}
