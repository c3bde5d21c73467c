package io.tallygate.chaos;

import java.util.ArrayList;
import java.util.List;

/**
 * What a check found wrong: the numbers of lost, doubled and stale results, and descriptions of the
 * first few.
 */
final class Violations {
  private static final int MAX_CASES = 20;

  private final List<String> cases = new ArrayList<>();
  private long lost;
  private long doubled;
  private long stale;

  /**
   * Records a violation if the stored number of writes is outside the range that the history
   * allows.
   */
  void compare(Object subject, long stored, long min, long max) {
    if (stored < min) {
      lost += min - stored;
      describe("lost: %s holds %d, and needs %d".formatted(subject, stored, min));
    } else if (stored > max) {
      doubled += stored - max;
      describe("doubled: %s holds %d, and allows %d".formatted(subject, stored, max));
    }
  }

  /** Records a gateway's answer that differs from PostgreSQL's. */
  void addStale(String description) {
    stale++;
    describe("stale: " + description);
  }

  /** Confirmed writes that PostgreSQL lacks. */
  long lost() {
    return lost;
  }

  /** Writes that PostgreSQL counts more than once, or that nobody made. */
  long doubled() {
    return doubled;
  }

  long stale() {
    return stale;
  }

  List<String> cases() {
    return List.copyOf(cases);
  }

  private void describe(String description) {
    if (cases.size() < MAX_CASES) {
      cases.add(description);
    }
  }
}
