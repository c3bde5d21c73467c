package io.tallygate.api;

import static io.tallygate.model.ProblemException.quote;

import com.google.common.base.Ascii;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.http.Call;
import java.math.BigInteger;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Turns what a caller wrote into checked requests, by the same rules alone or in a batch. */
public final class RequestValidator {
  private static final BigInteger MAX_DELTA = BigInteger.valueOf(Counter.MAX_COUNT);

  /** What every write names, still unchecked. */
  record Draft(String type, String id, String counter, @Nullable String user, boolean durable) {
    static Draft of(Call call, boolean durable) {
      return new Draft(
          call.path("type"),
          call.path("id"),
          call.path("counter"),
          call.query().get("user"),
          durable);
    }
  }

  private final TypeRegistry types;
  private final Clock clock;

  public RequestValidator(TypeRegistry types, Clock clock) {
    this.types = types;
    this.clock = clock;
  }

  public TargetType type(String name) {
    return type(types, name);
  }

  public static TargetType type(TypeRegistry types, String name) {
    TargetType type = types.type(name);
    if (type == null) {
      throw ProblemException.of(404, "unknown_type", "No type is declared as " + quote(name) + ".");
    }
    return type;
  }

  Request.React react(Caller caller, Draft draft, boolean on, @Nullable String at) {
    TargetType type = type(draft.type);
    Counter counter = counter(type, draft.counter, CounterKind.REACTION);
    caller.checkMayWrite(counter);
    String user = caller.actingUser(draft.user);
    if (user == null) {
      throw ProblemException.of(
          400, "missing_user", "A reaction needs a user: name one as 'user'.");
    }
    return new Request.React(
        type,
        Ids.check("id", draft.id),
        user,
        counter,
        on,
        at == null ? null : TapTimeParser.read(at, clock.instant()),
        draft.durable || counter.options().durable());
  }

  Request.Add add(Caller caller, Draft draft, BigInteger delta, @Nullable String key) {
    TargetType type = type(draft.type);
    Counter counter = counter(type, draft.counter);
    if (counter.kind() == CounterKind.EXACT) {
      checkExactAddition(caller, key);
    } else {
      checkKind(type, counter, CounterKind.TALLY);
    }
    caller.checkMayWrite(counter);
    caller.checkMayAdd(delta);
    return new Request.Add(
        type,
        Ids.check("id", draft.id),
        caller.actingUser(draft.user),
        counter,
        inRange("delta", delta),
        key == null ? null : Ids.check("idempotency key", key),
        draft.durable || counter.options().durable());
  }

  private static void checkExactAddition(Caller caller, @Nullable String key) {
    caller.checkIsService("add to an exact counter");
    if (key == null) {
      throw ProblemException.of(
          400, "missing_key", "An addition to an exact counter needs an idempotency key.");
    }
  }

  public static Counter counter(TargetType type, String name, CounterKind kind) {
    return checkKind(type, counter(type, name), kind);
  }

  public static Counter counter(TargetType type, String name) {
    Counter counter = type.counter(name);
    if (counter == null) {
      throw ProblemException.of(
          404,
          "unknown_counter",
          "The type " + type.name() + " has no counter " + quote(name) + ".");
    }
    return counter;
  }

  private static Counter checkKind(TargetType type, Counter counter, CounterKind kind) {
    if (counter.kind() != kind) {
      throw ProblemException.of(
          404,
          "wrong_kind",
          "%s.%s is of the kind %s, and this route is for the kind %s."
              .formatted(type.name(), counter.name(), nameOf(counter.kind()), nameOf(kind)));
    }
    return counter;
  }

  /** Refuses a number that no count could hold. */
  public static long inRange(String field, BigInteger number) {
    if (number.abs().compareTo(MAX_DELTA) > 0) {
      throw ProblemException.of(
          422, "out_of_range", "'" + field + "' must be within " + MAX_DELTA + " of zero.");
    }
    return number.longValue();
  }

  private static String nameOf(CounterKind kind) {
    return Ascii.toLowerCase(kind.name());
  }
}
