package io.tallygate.api;

import static io.tallygate.model.ProblemException.badRequest;
import static io.tallygate.model.ProblemException.notFound;
import static io.tallygate.model.ProblemException.quote;

import com.google.common.base.Ascii;
import io.tallygate.api.auth.Actors;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Actor;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Ids;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.http.ApiRequest;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks what a caller asks for against the declared types and the caller's rights. */
public record RequestValidator(TypeRegistry types, Clock clock, Actors actors) {
  private static final BigInteger MAX_COUNT = BigInteger.valueOf(Counter.MAX_COUNT);

  /** The fields that every write has, whether it comes in a URL or in a batch. */
  public record UncheckedWrite(
      String type, String id, String counter, @Nullable String user, boolean durable) {
    public static UncheckedWrite of(ApiRequest request, boolean durable) {
      return new UncheckedWrite(
          request.path("type"),
          request.path("id"),
          request.path("counter"),
          request.query().get("user"),
          durable);
    }
  }

  /** Returns the type that the path names. */
  public TargetType type(ApiRequest request) {
    return type(request.path("type"));
  }

  /** Returns a type that is named outside the path, where a key's types have not been checked. */
  public TargetType type(Caller caller, String name) {
    if (caller instanceof Caller.Service service) {
      service.checkCovers(name);
    }
    return type(name);
  }

  /** Returns the counter that the path names. */
  public Counter counter(ApiRequest request) {
    return counter(type(request), request.path("counter"));
  }

  public Counter counter(ApiRequest request, CounterKind kind) {
    return counter(type(request), request.path("counter"), kind);
  }

  public Counter counter(TargetType type, String name, CounterKind kind) {
    return checkKind(type, counter(type, name), kind);
  }

  public Request.React react(Caller caller, UncheckedWrite write, boolean on, @Nullable String at) {
    TargetType type = type(write.type);
    Counter counter = counter(type, write.counter, CounterKind.REACTION);
    caller.checkMayWrite(counter);
    String user = caller.actingUser(write.user);
    if (user == null) {
      throw badRequest("missing_user", "A reaction needs a user: name one as 'user'.");
    }
    String id = Ids.check("id", write.id);
    Instant tappedAt = at == null ? null : TapTimeParser.read(at, clock.instant());
    boolean durable = write.durable || counter.options().durable();
    Actor actor = actors.of(caller, user);
    if (on && !counter.options().self()) {
      // A user's own target has an owner even if it has no metadata, so no store would know.
      if (type.isUserType() && id.equals(user)) {
        throw new ProblemException(Problem.OWN_TARGET);
      }
      actor = actor.unlessOwner();
    }
    return new Request.React(type, id, user, actor, counter, on, tappedAt, durable);
  }

  /** With no {@code givenDelta}, the increment is 1. */
  Request.Add add(
      Caller caller, UncheckedWrite write, @Nullable BigInteger givenDelta, @Nullable String key) {
    TargetType type = type(write.type);
    Counter counter = counter(type, write.counter);
    if (counter.kind() == CounterKind.EXACT) {
      caller.checkIsService("add to an exact counter");
      if (key == null) {
        throw badRequest(
            "missing_key", "An addition to an exact counter needs an idempotency key.");
      }
    } else {
      checkKind(type, counter, CounterKind.TALLY);
    }
    BigInteger delta = Objects.requireNonNullElse(givenDelta, BigInteger.ONE);
    caller.checkMayAdd(counter, delta);
    String id = Ids.check("id", write.id);
    String user = caller.actingUser(write.user);
    Actor actor = actors.of(caller, user);
    String ownKey = key == null ? null : Ids.check("idempotency key", key);
    Duration period = counter.options().oncePer();
    return new Request.Add(
        type,
        id,
        user,
        actor,
        counter,
        inRange("delta", delta),
        period != null && actor.isUser() ? keyForPeriod(caller, id, period) : ownKey,
        write.durable || counter.options().durable());
  }

  /**
   * A visitor is known by a hash of their address and the target, so their views do not link up.
   */
  private String keyForPeriod(Caller caller, String id, Duration period) {
    String visitor =
        caller instanceof Caller.Anonymous anonymous
            ? actors.fingerprints().hexOf(anonymous.address() + id)
            : "";
    return IncrementId.IdempotencyKey.textForPeriod(period, clock.instant(), visitor);
  }

  /** Rejects a number that no count could hold. */
  public static long inRange(String field, BigInteger number) {
    if (number.abs().compareTo(MAX_COUNT) > 0) {
      throw ProblemException.of(
          422, "out_of_range", "'" + field + "' must be within " + MAX_COUNT + " of zero.");
    }
    return number.longValue();
  }

  private TargetType type(String name) {
    TargetType type = types.type(name);
    if (type == null) {
      throw notFound("unknown_type", "No type is declared as " + quote(name) + ".");
    }
    return type;
  }

  private static Counter counter(TargetType type, String name) {
    Counter counter = type.counter(name);
    if (counter == null) {
      throw notFound(
          "unknown_counter", "The type " + type.name() + " has no counter " + quote(name) + ".");
    }
    return counter;
  }

  private static Counter checkKind(TargetType type, Counter counter, CounterKind kind) {
    if (counter.kind() != kind) {
      throw notFound(
          "wrong_kind",
          "%s.%s is of the kind %s, and this route is for the kind %s."
              .formatted(type.name(), counter.name(), nameOf(counter.kind()), nameOf(kind)));
    }
    return counter;
  }

  private static String nameOf(CounterKind kind) {
    return Ascii.toLowerCase(kind.name());
  }
}
