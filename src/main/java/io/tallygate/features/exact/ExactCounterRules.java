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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules of an exact counter. It applies a transaction's commands to one count, in memory. */
final class ExactCounterRules {
  private final Map<String, Reservation> reservations = new LinkedHashMap<>();
  private final Map<IncrementId.IdempotencyKey, Long> keys = new LinkedHashMap<>();
  private final List<Delta> deltas = new ArrayList<>();

  /** How much more each buyer has taken than the snapshots say. */
  private final Map<Long, Long> taken = new HashMap<>();

  private long maxPerUser;
  private boolean capChanged;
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
    this.maxPerUser = snapshot.maxPerUser();
  }

  /** The snapshot predates all commands of this transaction, so their effects take precedence. */
  ExactResult apply(ExactCommand command, ExactCounterSnapshot snapshot) {
    ExactCommand.Action action = command.action();
    if (mustPostpone(command, snapshot)) {
      return new ExactResult.Postponed();
    } else if (action instanceof ExactCommand.Configure set) {
      return set(command.user(), set);
    } else if (action instanceof ExactCommand.Add add) {
      var key =
          new IncrementId.IdempotencyKey(command.counterKey().counter(), command.user(), add.key());
      return add(key, add.delta(), keys.getOrDefault(key, snapshot.keyDelta()));
    } else if (action instanceof ExactCommand.OnReservation on) {
      return onReservation(command, on, snapshot);
    }
    return balance(false);
  }

  /** If this transaction has set the first cap, its snapshots do not say what buyers have taken. */
  boolean mustPostpone(ExactCommand command, ExactCounterSnapshot snapshot) {
    return snapshot.hasExpiredHolds()
        || (command.buyer() != 0 && maxPerUser > 0 && snapshot.maxPerUser() == 0);
  }

  /** Returns why a new reservation cannot be granted, or null if it can. */
  @Nullable Problem refusalOf(
      ExactCommand.Reserve reserve, long buyer, ExactCounterSnapshot snapshot) {
    if (maxPerUser > 0 && buyer == 0) {
      return Problem.of(
          400, "missing_user", "This counter has a maxPerUser, so a reservation needs a 'user'.");
    } else if (reserve.amount() > total - held) {
      return insufficient().problem();
    }
    long left = maxPerUser - snapshot.takenByBuyer() - taken.getOrDefault(buyer, 0L);
    return maxPerUser > 0 && reserve.amount() > left
        ? Problem.of(
            409,
            "over_user_limit",
            "A user may have %d, and this one may take %d more."
                .formatted(maxPerUser, Math.max(0, left)))
        : null;
  }

  boolean isHeld(String reservation, ExactCounterSnapshot snapshot) {
    Reservation known = reservations.getOrDefault(reservation, snapshot.reservation());
    return known != null && known.state() == State.HELD;
  }

  /** The cap, if the commands have changed it. */
  List<Long> newCap() {
    return capChanged ? List.of(maxPerUser) : List.of();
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

  private ExactResult set(String user, ExactCommand.Configure set) {
    if (set.ifRevision().orElse(revision) != revision) {
      return Refused.conflict("stale_revision", "The revision is now " + revision + ".");
    }
    long wanted = set.total().orElse(total);
    if (wanted < held) {
      return Refused.conflict(
          "below_held", "The total cannot be below the " + held + " that are held.");
    }
    capChanged |= set.maxPerUser().isPresent();
    maxPerUser = set.maxPerUser().orElse(maxPerUser);
    return balance(write(user, wanted - total, 0));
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
      ExactCommand command, ExactCommand.OnReservation action, ExactCounterSnapshot snapshot) {
    Reservation known = reservations.getOrDefault(action.id(), snapshot.reservation());
    if (action instanceof ExactCommand.Reserve reserve) {
      return known == null
          ? reserve(command, reserve, snapshot)
          : repeat(command.user(), reserve, known, snapshot.now());
    }
    if (known == null) {
      return Refused.unknown();
    }
    return action instanceof ExactCommand.End end ? end(command.user(), known, end.state()) : known;
  }

  private ExactResult reserve(
      ExactCommand command, ExactCommand.Reserve reserve, ExactCounterSnapshot snapshot) {
    Problem refusal = refusalOf(reserve, command.buyer(), snapshot);
    if (refusal != null) {
      return new Refused(refusal);
    }
    write(command.user(), 0, reserve.amount());
    taken.merge(command.buyer(), reserve.amount(), Long::sum);
    return save(hold(reserve, command.buyer(), snapshot.now()));
  }

  private static Reservation hold(ExactCommand.Reserve reserve, long buyer, Instant now) {
    Instant expiresAt = now.plus(reserve.ttl()).truncatedTo(ChronoUnit.MILLIS);
    return new Reservation(
        reserve.id(), reserve.amount(), State.HELD, expiresAt, reserve.ttl(), buyer);
  }

  private ExactResult repeat(
      String user, ExactCommand.Reserve reserve, Reservation known, Instant now) {
    if (reserve.amount() != known.amount()) {
      return Refused.reused("This reservation was made with an amount of " + known.amount() + ".");
    }
    return switch (known.state()) {
      case HELD -> extend(user, known, hold(reserve, known.buyer(), now));
      case CONFIRMED -> known;
      case CANCELLED, EXPIRED -> Refused.ended(known.state());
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
      return known.state() == state ? known : Refused.ended(known.state());
    }
    write(user, state == State.CONFIRMED ? -known.amount() : 0, -known.amount());
    taken.merge(known.buyer(), state == State.CONFIRMED ? 0 : -known.amount(), Long::sum);
    return save(
        new Reservation(
            known.id(), known.amount(), state, known.expiresAt(), known.ttl(), known.buyer()));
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
    return new Balance(total, held, revision, maxPerUser, changed);
  }

  private Refused insufficient() {
    return Refused.conflict("insufficient", "Too little is available: " + (total - held) + ".");
  }
}
