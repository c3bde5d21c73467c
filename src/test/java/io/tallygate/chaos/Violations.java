package io.tallygate.chaos;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a check found wrong: the numbers of lost, doubled, stale and leaked results, and
 * descriptions of the first few.
 */
final class Violations {
  private static final int MAX_CASES = 20;

  private final List<String> cases = new ArrayList<>();
  private long lost;
  private long doubled;
  private long stale;
  private long leaked;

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

  /** Compares stored rows with the outcomes of the writes that would each have made one. */
  void compare(String subject, List<String> rows, Map<String, ClientOutcome> outcomes) {
    var stored = HashMultiset.create(rows);
    for (String row : Sets.union(outcomes.keySet(), stored.elementSet())) {
      ClientOutcome outcome = outcomes.getOrDefault(row, ClientOutcome.REFUSED);
      compare(
          subject + " " + row,
          stored.count(row),
          outcome == ClientOutcome.CONFIRMED ? 1 : 0,
          outcome == ClientOutcome.REFUSED ? 0 : 1);
    }
  }

  /** Records something that was shown, accepted or kept in spite of a state or a ban. */
  void addLeak(String description) {
    leaked++;
    describe("leaked: " + description);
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

  long leaked() {
    return leaked;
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
