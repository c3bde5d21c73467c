package io.tallygate.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A user's reaction in one group of one target.
 *
 * @param choice the chosen counter, or {@link #NONE} in the tombstone that a removal leaves
 * @param version the time of the winning tap, in microseconds since 1970
 */
public record Reaction(int group, int choice, long version) {
  public static final int NONE = 0;

  /** A clock that is at most this far ahead is still trusted to put taps in order. */
  public static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(1);

  /** The later tap wins. At a tie the lower choice wins, so a removal beats any other. */
  public boolean beats(@Nullable Reaction other) {
    return other == null
        || version > other.version
        || (version == other.version && choice < other.choice);
  }

  /** The status of a tap that brings this reaction, given the user's current one. */
  public ChangeStatus statusAgainst(@Nullable Reaction current) {
    if (choice == (current == null ? NONE : current.choice)) {
      return ChangeStatus.UNCHANGED;
    }
    return beats(current) ? ChangeStatus.CHANGED : ChangeStatus.SUPERSEDED;
  }
}
