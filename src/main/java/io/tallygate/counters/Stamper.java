package io.tallygate.counters;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.Counter;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Micros;
import io.tallygate.model.Reaction;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns one event loop's requests into changes, by giving each its time and its identity. */
final class Stamper {
  /** Within this, a request counts as having arrived after whatever it finds. */
  private static final Duration YOUNG = Duration.ofMillis(250);

  private final long origin = new SecureRandom().nextLong();
  private long serial;
  private long latest;

  /** Null for a read. */
  @Nullable Change stamp(Request request) {
    if (request instanceof Request.React react) {
      Counter counter = react.counter();
      Instant at = react.at();
      long version = at == null ? tick() : Micros.of(at);
      return new ReactionChange(
          target(react), counter.id(), counter.groupId(), react.user(), react.on(), version);
    }
    if (request instanceof Request.Add add) {
      int counter = add.counter().id();
      String user = Objects.requireNonNullElse(add.user(), "");
      String key = add.key();
      IncrementId id =
          key == null
              ? new IncrementId.Serial(origin, serial++)
              : new IncrementId.IdempotencyKey(counter, user, key);
      return new Increment(target(add), counter, user, add.delta(), id, tick());
    }
    return null;
  }

  /**
   * Gives a tap that lost only to a clock a new change, just after the one that beat it. An older
   * request gets none, unless the winner is dated ahead: a stalled like must not beat a later
   * unlike.
   *
   * @return whether the ticket has a new change, and must be sent again
   */
  boolean overtake(Ticket ticket, WriteResult result) {
    Reaction winner = result.before();
    if (result.status() == WriteStatus.SUPERSEDED
        && winner != null
        && ticket.request() instanceof Request.React react
        && react.at() == null
        && ticket.change() instanceof ReactionChange tap
        && (ticket.age().compareTo(YOUNG) < 0 || winner.version() > tick())) {
      long version = winner.version() + 1;
      ticket.replaceChange(
          new ReactionChange(
              tap.target(), tap.counter(), tap.group(), tap.user(), tap.on(), version));
      return true;
    }
    return false;
  }

  private static Target target(Request request) {
    return request.type().target(request.id());
  }

  private long tick() {
    latest = Math.max(latest + 1, Micros.now());
    return latest;
  }
}
