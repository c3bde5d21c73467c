package io.tallygate.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a user holds in one group of one target.
 *
 * @param choice the chosen counter, or {@link #NONE} after a removal
 * @param version the time of the winning tap, in microseconds since 1970
 */
public record Reaction(int group, int choice, long version) {
  public static final int NONE = 0;

  /** A clock that is no further ahead than this is believed about the order of taps. */
  public static final Duration MAX_LEAD = Duration.ofMinutes(1);

  /** The later tap wins. At a tie the lower choice does, so a removal beats any other. */
  public boolean beats(@Nullable Reaction other) {
    return other == null
        || version > other.version
        || (version == other.version && choice < other.choice);
  }

  /** What a tap that brings this reaction does to the one that stands. */
  public WriteStatus statusAgainst(@Nullable Reaction standing) {
    if (choice == (standing == null ? NONE : standing.choice)) {
      return WriteStatus.UNCHANGED;
    }
    return beats(standing) ? WriteStatus.CHANGED : WriteStatus.SUPERSEDED;
  }
}
