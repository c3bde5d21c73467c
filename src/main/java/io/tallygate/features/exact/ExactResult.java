package io.tallygate.features.exact;

import com.google.common.base.Ascii;
import io.tallygate.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The result of an {@link ExactWrite}. */
sealed interface ExactResult {
  /** The counter's state after the command, and whether the command changed its total. */
  record Balance(long total, long held, long revision, long maxPerUser, boolean changed)
      implements ExactResult {
    long available() {
      return total - held;
    }
  }

  /**
   * An amount that is or was held.
   *
   * @param ttl the TTL from which {@code expiresAt} was computed
   * @param buyer a fingerprint, or 0
   */
  record Reservation(
      String id, long amount, State state, Instant expiresAt, Duration ttl, long buyer)
      implements ExactResult {}

  /**
   * Lines that are held and ended together. Its other fields are those of a {@link Reservation}.
   */
  record Cart(
      String id, List<CartLine> lines, State state, Instant expiresAt, Duration ttl, long buyer)
      implements ExactResult {
    /** Nothing is written when a cart expires, so that is seen from the time. */
    Cart asOf(Instant now) {
      return state == State.HELD && !expiresAt.isAfter(now) ? withState(State.EXPIRED) : this;
    }

    Cart withState(State next) {
      return new Cart(id, lines, next, expiresAt, ttl, buyer);
    }
  }

  record Refused(Problem problem) implements ExactResult {
    static Refused conflict(String code, String detail) {
      return new Refused(Problem.of(409, code, detail));
    }

    static Refused ended(State state) {
      return conflict("reservation_ended", "The reservation is " + state.word() + ".");
    }

    static Refused reused(String detail) {
      return new Refused(Problem.of(422, "reservation_reused", detail));
    }

    static Refused unknown() {
      return new Refused(Problem.of(404, "unknown_reservation", "There is no such reservation."));
    }
  }

  /** The command must be retried, as when there are still expired holds to release. */
  record Postponed() implements ExactResult {}

  enum State {
    HELD,
    CONFIRMED,
    CANCELLED,
    EXPIRED;

    static State ofWord(String word) {
      return valueOf(Ascii.toUpperCase(word));
    }

    String word() {
      return Ascii.toLowerCase(name());
    }
  }
}
