package io.tallygate.features.exact;

import io.tallygate.features.exact.ExactResult.Balance;
import io.tallygate.features.exact.ExactResult.Refused;
import io.tallygate.features.exact.ExactResult.Reservation;
import io.tallygate.features.exact.ExactResult.State;
import io.tallygate.model.Counter;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules of an exact counter. It applies a transaction's commands to one count, in memory. */
final class ExactCounterRules {
  private final Map<String, Reservation> reservations = new LinkedHashMap<>();
  private final Map<IncrementId.IdempotencyKey, Long> keys = new LinkedHashMap<>();
  private final List<Delta> deltas = new ArrayList<>();
  private long total;
  private long held;
  private long revision;

  /** How much one accepted write changed the total and the held amount. */
  record Delta(String user, long total, long held) {}

  /** {@code released} is the amount of the holds that this transaction has just expired. */
  ExactCounterRules(ExactCounterSnapshot snapshot, long released) {
    this.total = snapshot.total();
    this.held = snapshot.held() - released;
    this.revision = snapshot.revision();
  }

  /** The snapshot predates all commands of this transaction, so their effects take precedence. */
  ExactResult apply(ExactCommand command, ExactCounterSnapshot snapshot) {
    ExactCommand.Action action = command.action();
    if (snapshot.hasExpiredHolds()) {
      return new ExactResult.Postponed();
    } else if (action instanceof ExactCommand.SetTotal set) {
      return set(command.user(), set);
    } else if (action instanceof ExactCommand.Add add) {
      var key =
          new IncrementId.IdempotencyKey(command.counterKey().counter(), command.user(), add.key());
      return add(key, add.delta(), keys.getOrDefault(key, snapshot.keyDelta()));
    } else if (action instanceof ExactCommand.OnReservation on) {
      Reservation known = reservations.getOrDefault(on.id(), snapshot.reservation());
      return onReservation(command.user(), on, known, snapshot.now());
    }
    return balance(false);
  }

  List<Delta> deltas() {
    return deltas;
  }

  /** The reservations that the commands created, extended or ended. */
  Collection<Reservation> reservations() {
    return reservations.values();
  }

  /** The idempotency keys that the commands used for the first time, with their deltas. */
  Map<IncrementId.IdempotencyKey, Long> keys() {
    return keys;
  }

  private ExactResult set(String user, ExactCommand.SetTotal set) {
    if (set.ifRevision().orElse(revision) != revision) {
      return conflict("stale_revision", "The revision is now " + revision + ".");
    }
    if (set.total() < held) {
      return conflict("below_held", "The total cannot be below the " + held + " that are held.");
    }
    return balance(write(user, set.total() - total, 0));
  }

  private ExactResult add(IncrementId.IdempotencyKey key, long delta, @Nullable Long earlier) {
    if (earlier != null) {
      return earlier == delta ? balance(false) : new Refused(Problem.KEY_REUSED);
    }
    if (total + delta < held) {
      return insufficient();
    }
    if (total + delta > Counter.MAX_COUNT) {
      return new Refused(Problem.OUT_OF_RANGE);
    }
    keys.put(key, delta);
    return balance(write(key.user(), delta, 0));
  }

  private ExactResult onReservation(
      String user, ExactCommand.OnReservation action, @Nullable Reservation known, Instant now) {
    if (action instanceof ExactCommand.Reserve reserve) {
      return known == null ? reserve(user, reserve, now) : repeat(user, reserve, known, now);
    }
    if (known == null) {
      return new Refused(Problem.of(404, "unknown_reservation", "There is no such reservation."));
    }
    return action instanceof ExactCommand.End end ? end(user, known, end.state()) : known;
  }

  private ExactResult reserve(String user, ExactCommand.Reserve reserve, Instant now) {
    if (reserve.amount() > total - held) {
      return insufficient();
    }
    write(user, 0, reserve.amount());
    return save(hold(reserve, now));
  }

  private static Reservation hold(ExactCommand.Reserve reserve, Instant now) {
    Instant expiresAt = now.plus(reserve.ttl()).truncatedTo(ChronoUnit.MILLIS);
    return new Reservation(reserve.id(), reserve.amount(), State.HELD, expiresAt, reserve.ttl());
  }

  private ExactResult repeat(
      String user, ExactCommand.Reserve reserve, Reservation known, Instant now) {
    if (reserve.amount() != known.amount()) {
      String detail = "This reservation was made with an amount of " + known.amount() + ".";
      return new Refused(Problem.of(422, "reservation_reused", detail));
    }
    return switch (known.state()) {
      case HELD -> extend(user, known, hold(reserve, now));
      case CONFIRMED -> known;
      case CANCELLED, EXPIRED -> ended(known);
    };
  }

  /** Only a longer TTL extends a hold. A retry has the same TTL, and must change nothing. */
  private ExactResult extend(String user, Reservation known, Reservation wanted) {
    if (wanted.ttl().compareTo(known.ttl()) <= 0
        || !wanted.expiresAt().isAfter(known.expiresAt())) {
      return known;
    }
    write(user, 0, 0);
    return save(wanted);
  }

  private ExactResult end(String user, Reservation known, State state) {
    if (known.state() != State.HELD) {
      return known.state() == state ? known : ended(known);
    }
    write(user, state == State.CONFIRMED ? -known.amount() : 0, -known.amount());
    return save(new Reservation(known.id(), known.amount(), state, known.expiresAt(), known.ttl()));
  }

  private Reservation save(Reservation reservation) {
    reservations.put(reservation.id(), reservation);
    return reservation;
  }

  /** Records an accepted write, and returns whether it changed the total. */
  private boolean write(String user, long totalDelta, long heldDelta) {
    deltas.add(new Delta(user, totalDelta, heldDelta));
    total += totalDelta;
    held += heldDelta;
    revision++;
    return totalDelta != 0;
  }

  private Balance balance(boolean changed) {
    return new Balance(total, held, revision, changed);
  }

  private ExactResult insufficient() {
    return conflict("insufficient", "Too little is available: " + (total - held) + ".");
  }

  private static ExactResult ended(Reservation reservation) {
    return conflict("reservation_ended", "The reservation is " + reservation.state().word() + ".");
  }

  private static ExactResult conflict(String code, String detail) {
    return new Refused(Problem.of(409, code, detail));
  }
}
