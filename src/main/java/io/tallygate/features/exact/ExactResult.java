package io.tallygate.features.exact;

import com.google.common.base.Ascii;
import io.tallygate.model.Problem;
import java.time.Duration;
import java.time.Instant;

/** The result of a {@link ExactCommand}. */
sealed interface ExactResult {
  /** The counter's state after the command, and whether the command changed its total. */
  record Balance(long total, long held, long revision, boolean changed) implements ExactResult {
    long available() {
      return total - held;
    }
  }

  /** {@code ttl} is the TTL from which {@code expiresAt} was computed. */
  record Reservation(String id, long amount, State state, Instant expiresAt, Duration ttl)
      implements ExactResult {}

  record Refused(Problem problem) implements ExactResult {}

  /** The command must be retried, because there are still expired holds to release. */
  record Postponed() implements ExactResult {}

  enum State {
    HELD,
    CONFIRMED,
    CANCELLED,
    EXPIRED;

    String word() {
      return Ascii.toLowerCase(name());
    }
  }
}
