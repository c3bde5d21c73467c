package io.tallygate.model;

import java.util.List;

/**
 * A stored count, as callers see it.
 *
 * @param revision rises with each change of a count that PostgreSQL decides; 0 for the others
 */
public record Count(int counter, long value, long revision) {
  /** Whether two lists show the same. A count that is absent is zero. */
  public static boolean agree(List<Count> some, List<Count> others) {
    return covers(some, others) && covers(others, some);
  }

  private static boolean covers(List<Count> some, List<Count> others) {
    for (Count other : others) {
      if ((other.value != 0 || other.revision != 0) && !some.contains(other)) {
        return false;
      }
    }
    return true;
  }
}
