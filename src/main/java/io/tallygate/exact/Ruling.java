package io.tallygate.exact;

import com.google.common.base.Ascii;
import io.tallygate.model.Problem;
import java.time.Duration;
import java.time.Instant;

/** The answer to an order. */
sealed interface Ruling {
  /** The counter after the order, and whether the order moved its total. */
  record Levels(long total, long held, long revision, boolean changed) implements Ruling {
    long available() {
      return total - held;
    }
  }

  /** {@code ttl} is the one that set {@code expiresAt}. */
  record Reservation(String id, long amount, State state, Instant expiresAt, Duration ttl)
      implements Ruling {}

  record Refused(Problem problem) implements Ruling {}

  /** Holds that have run out must be ended first. */
  record Postponed() implements Ruling {}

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
