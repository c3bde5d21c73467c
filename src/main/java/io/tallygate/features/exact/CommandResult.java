package io.tallygate.features.exact;

import com.google.common.base.Ascii;
import io.tallygate.model.Problem;
import java.time.Duration;
import java.time.Instant;

/** The answer to an order. */
sealed interface CommandResult {
  /** The counter after the order, and whether the order moved its total. */
  record Levels(long total, long held, long revision, boolean changed) implements CommandResult {
    long available() {
      return total - held;
    }
  }

  /** {@code ttl} is the one that set {@code expiresAt}. */
  record Reservation(String id, long amount, State state, Instant expiresAt, Duration ttl)
      implements CommandResult {}

  record Refused(Problem problem) implements CommandResult {}

  /** Holds that have run out must be ended first. */
  record Postponed() implements CommandResult {}

  enum State {
    HELD,
    CONFIRMED,
    CANCELLED,
    EXPIRED;

    static State named(String word) {
      return valueOf(Ascii.toUpperCase(word));
    }

    String word() {
      return Ascii.toLowerCase(name());
    }
  }
}
