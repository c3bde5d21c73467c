package io.tallygate.chaos;

import java.util.ArrayList;
import java.util.List;

/** What a check found wrong: how much of each kind, and the first few cases in words. */
final class Findings {
  private static final int MAX_CASES = 20;

  private final List<String> cases = new ArrayList<>();
  private long lost;
  private long doubled;
  private long stale;

  /** Notes a stored number of writes that lies outside what the history allows. */
  void compare(Object subject, long stored, long least, long most) {
    if (stored < least) {
      lost += least - stored;
      describe("lost: %s holds %d, and needs %d".formatted(subject, stored, least));
    } else if (stored > most) {
      doubled += stored - most;
      describe("doubled: %s holds %d, and allows %d".formatted(subject, stored, most));
    }
  }

  /** Notes a gateway's answer that differs from PostgreSQL's. */
  void noteStale(String description) {
    stale++;
    describe("stale: " + description);
  }

  /** Confirmed writes that PostgreSQL lacks. */
  long lost() {
    return lost;
  }

  /** Writes that PostgreSQL counts again, or that nobody made. */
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
