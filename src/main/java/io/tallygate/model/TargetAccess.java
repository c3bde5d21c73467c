package io.tallygate.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target's state and its owner, in one number. The stores keep and deliver that number as if it
 * were one more count that PostgreSQL decides, so checking it costs no lookup of its own.
 *
 * <p>{@code lib/rules.lua} and the column {@code target_rows.access} use the same layout.
 *
 * @param packed the state in the low two bits, and above them the owner's {@link #shorten short}
 *     fingerprint, or 0
 */
public record TargetAccess(long packed) {
  /** The id under which it is listed among its target's counts. */
  public static final int COUNTER = 1;

  /** A target is open and has no owner until a service says otherwise. */
  public static final TargetAccess DEFAULT = new TargetAccess(0);

  /** With the state, this fills the 53 bits that Lua keeps exact. */
  static final int OWNER_BITS = 51;

  private static final List<TargetState> STATES = List.of(TargetState.values());

  public static TargetAccess of(long packed) {
    return packed == 0 ? DEFAULT : new TargetAccess(packed);
  }

  /** Cuts one of the {@link Fingerprints} down to the size of an owner. It is never 0. */
  public static long shorten(long fingerprint) {
    return Math.max(1, fingerprint >>> (Long.SIZE - OWNER_BITS));
  }

  public TargetState state() {
    return STATES.get((int) (packed & 3));
  }

  /** Whether it may appear in rankings and in users' lists. */
  public boolean isListed() {
    return state() == TargetState.OPEN || state() == TargetState.LOCKED;
  }

  public boolean isOwnedBy(Actor actor) {
    return actor.isUser() && packed >>> 2 == actor.user();
  }

  /** Returns why the actor may not write to the target, or null if they may. */
  public @Nullable ChangeStatus refusalOf(Actor actor) {
    if (state() == TargetState.DELETED) {
      return ChangeStatus.TARGET_DELETED;
    } else if (!actor.isUser()) {
      return null;
    } else if (state() == TargetState.LOCKED) {
      return ChangeStatus.TARGET_LOCKED;
    } else if (isOwnedBy(actor)) {
      return actor.mayBeOwner() ? null : ChangeStatus.OWN_TARGET;
    }
    return state() == TargetState.HIDDEN ? ChangeStatus.TARGET_HIDDEN : null;
  }
}
