package io.tallygate.api;

import static io.tallygate.http.Refusal.quote;

import com.google.common.base.Ascii;
import io.tallygate.http.Refusal;
import io.tallygate.model.Counter;
import io.tallygate.model.Kind;
import io.tallygate.model.Model;
import io.tallygate.model.Request;
import io.tallygate.model.TargetType;
import java.math.BigInteger;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Turns what a caller wrote into checked requests, by the same rules alone or in a batch. */
final class Requests {
  private static final BigInteger MAX_DELTA = BigInteger.valueOf(Counter.MAX_COUNT);

  /** What every write names, still unchecked. */
  record Draft(String type, String id, String counter, @Nullable String user, boolean durable) {}

  private final Model model;
  private final Clock clock;

  Requests(Model model, Clock clock) {
    this.model = model;
    this.clock = clock;
  }

  TargetType type(String name) {
    TargetType type = model.type(name);
    if (type == null) {
      throw Refusal.of(404, "unknown_type", "No type is declared as " + quote(name) + ".");
    }
    return type;
  }

  Request.React react(Caller caller, Draft draft, boolean on, @Nullable String at) {
    TargetType type = type(draft.type);
    Counter counter = counter(type, draft.counter, Kind.REACTION);
    caller.checkMayWrite(counter);
    String user = caller.actingUser(draft.user);
    if (user == null) {
      throw Refusal.of(400, "missing_user", "A reaction needs a user: name one as 'user'.");
    }
    return new Request.React(
        type,
        Ids.check("id", draft.id),
        user,
        counter,
        on,
        at == null ? null : TapTimes.read(at, clock.instant()),
        draft.durable || counter.options().durable());
  }

  Request.Add add(Caller caller, Draft draft, BigInteger delta, @Nullable String key) {
    TargetType type = type(draft.type);
    Counter counter = counter(type, draft.counter, Kind.TALLY);
    caller.checkMayWrite(counter);
    caller.checkMayAdd(delta);
    return new Request.Add(
        type,
        Ids.check("id", draft.id),
        caller.actingUser(draft.user),
        counter,
        inRange(delta),
        key == null ? null : Ids.check("idempotency key", key),
        draft.durable || counter.options().durable());
  }

  static Counter counter(TargetType type, String name, Kind kind) {
    Counter counter = type.counter(name);
    if (counter == null) {
      throw Refusal.of(
          404,
          "unknown_counter",
          "The type " + type.name() + " has no counter " + quote(name) + ".");
    }
    if (counter.kind() != kind) {
      throw Refusal.of(
          404,
          "wrong_kind",
          "%s.%s is of the kind %s, and this route needs a %s."
              .formatted(type.name(), name, nameOf(counter.kind()), nameOf(kind)));
    }
    return counter;
  }

  private static long inRange(BigInteger delta) {
    if (delta.abs().compareTo(MAX_DELTA) > 0) {
      throw Refusal.of(422, "out_of_range", "'delta' must be within " + MAX_DELTA + " of zero.");
    }
    return delta.longValue();
  }

  private static String nameOf(Kind kind) {
    return Ascii.toLowerCase(kind.name());
  }
}
