package io.tallygate.model;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;

/**
 * A stored count, as callers see it.
 *
 * @param revision rises with each change of a count that PostgreSQL decides under a row lock (exact
 *     counters, comments and rollups), and is 0 for the others
 */
public record Count(int counter, long value, long revision) {
  /** Whether this is no real count, but its target's {@link TargetAccess}. */
  public boolean isAccess() {
    return counter == TargetAccess.COUNTER;
  }

  /** Whether two lists hold the same counts. A count that is absent is taken as zero. */
  public static boolean agree(List<Count> some, List<Count> others) {
    return nonZero(some).equals(nonZero(others));
  }

  private static Set<Count> nonZero(List<Count> counts) {
    return Sets.filter(
        Set.copyOf(counts),
        count -> count.value != 0 || (count.revision != 0 && !count.isAccess()));
  }
}
