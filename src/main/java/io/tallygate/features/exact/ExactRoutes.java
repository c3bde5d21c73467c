package io.tallygate.features.exact;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.writerOf;
import static io.tallygate.model.ProblemException.badRequest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.features.exact.ExactResult.State;
import io.tallygate.model.Actor;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.TargetType;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBodyParser;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Shows, sets and reserves exact counters. Increments use the same route as tallies. */
record ExactRoutes(
    RequestValidator validator,
    TargetVisibility visibility,
    RateLimiter limiter,
    CounterReader cache,
    ExactCounterService service) {
  private static final String COUNTER = "/v1/targets/{type}/{id}/counters/{counter}";
  private static final String RESERVATION = COUNTER + "/reservations/{reservation}";
  private static final int DEFAULT_TTL_SECONDS = 600;
  private static final int MAX_TTL_SECONDS = (int) Duration.ofDays(365).toSeconds();

  private record SetBody(
      @Nullable BigInteger total,
      @Nullable BigInteger maxPerUser,
      @Nullable BigInteger ifRevision) {}

  private record ReserveBody(@Nullable BigInteger amount, @Nullable BigInteger ttlSeconds) {}

  private record BalanceJson(
      long total,
      long held,
      long available,
      long revision,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long maxPerUser) {}

  private record ReservationJson(String id, long amount, String state, Instant expiresAt) {}

  /** The counter that a path names, and the acting user, who is empty if there is none. */
  private record Subject(String id, Counter counter, String user, Actor actor) {
    ExactCommand command(ExactCommand.Action action) {
      return new ExactCommand(CounterKey.of(counter, id), user, actor, action);
    }
  }

  void addTo(Routes routes) {
    routes
        .get(COUNTER, this::show)
        .put(COUNTER, this::set)
        .put(RESERVATION, this::reserve)
        .get(RESERVATION, this::showReservation)
        .post(RESERVATION + "/confirm", request -> end(request, State.CONFIRMED))
        .post(RESERVATION + "/cancel", request -> end(request, State.CANCELLED));
  }

  private Future<Response> show(ApiRequest request) {
    return read(request, forService(request).command(new ExactCommand.Show()));
  }

  private Future<Response> read(ApiRequest request, ExactCommand command) {
    return visibility
        .check(request)
        .compose(seen -> service.readOrCommit(command))
        .map(ExactRoutes::response);
  }

  private Future<Response> set(ApiRequest request) {
    Caller caller = writerOf(request);
    Subject subject = subject(request);
    Future<?> allowed = checkMaySet(request, subject);
    Future<JsonNode> read = request.body().map(JsonBodyParser::parse);
    return allowed
        .compose(checked -> read)
        .map(body -> subject.command(configure(caller, body)))
        .compose(
            command ->
                limiter.admit(caller, subject.counter).compose(admitted -> service.commit(command)))
        .map(ExactRoutes::response);
  }

  /** A user may only reset a counter of their own target, and only if its options allow that. */
  private Future<?> checkMaySet(ApiRequest request, Subject subject) {
    Caller caller = callerOf(request);
    String action = "set " + subject.counter.name();
    if (caller instanceof Caller.Service || !subject.counter.options().ownerMayReset()) {
      caller.checkIsService(action);
      return Future.succeededFuture();
    }
    return visibility
        .check(request)
        .map(
            access -> {
              if (!caller.owns(validator.type(request), subject.id, access)) {
                caller.checkIsService(action);
              }
              return access;
            });
  }

  /** A cap stays unless the body names it, so that a restock does not lift it. Null lifts it. */
  private static ExactCommand.Configure configure(Caller caller, JsonNode json) {
    boolean liftsCap = json.path("maxPerUser").isNull();
    SetBody body =
        JsonBodyParser.bind(
            liftsCap ? ((ObjectNode) json).without("maxPerUser") : json, SetBody.class, "The body");
    OptionalLong cap = liftsCap ? OptionalLong.of(0) : ifGiven(1, "maxPerUser", body.maxPerUser);
    OptionalLong total = ifGiven(0, "total", body.total);
    if (cap.isPresent()) {
      caller.checkIsService("set maxPerUser");
    } else if (total.orElseThrow(() -> JsonBodyParser.invalidField("total", "is missing")) != 0) {
      caller.checkIsService("set a total other than 0");
    }
    return new ExactCommand.Configure(total, cap, ifGiven(0, "ifRevision", body.ifRevision));
  }

  private static OptionalLong ifGiven(long min, String field, @Nullable BigInteger number) {
    return number == null ? OptionalLong.empty() : OptionalLong.of(atLeast(min, field, number));
  }

  private Future<Response> reserve(ApiRequest request) {
    Subject subject = forService(request);
    TargetType type = validator.type(request);
    String id = request.pathId("reservation");
    return request
        .body(ReserveBody.class)
        .map(body -> hold(id, body))
        .compose(
            hold ->
                service.commitIfAvailable(
                    subject.command(hold), hold.amount(), cache, type, subject.counter))
        .map(ExactRoutes::response);
  }

  private static ExactCommand.Reserve hold(String id, ReserveBody body) {
    return new ExactCommand.Reserve(
        id, ifGiven(1, "amount", body.amount).orElse(1), ttl(body.ttlSeconds));
  }

  static Duration ttl(@Nullable BigInteger seconds) {
    return Duration.ofSeconds(
        seconds == null
            ? DEFAULT_TTL_SECONDS
            : JsonBodyParser.positive("ttlSeconds", seconds, MAX_TTL_SECONDS));
  }

  private Future<Response> showReservation(ApiRequest request) {
    Subject subject = forService(request);
    var show = new ExactCommand.ShowReservation(request.pathId("reservation"));
    return read(request, subject.command(show));
  }

  private Future<Response> end(ApiRequest request, State state) {
    ExactCommand end =
        forService(request).command(new ExactCommand.End(request.pathId("reservation"), state));
    return request.expectNoBody().compose(empty -> service.commit(end)).map(ExactRoutes::response);
  }

  private Subject forService(ApiRequest request) {
    callerOf(request).checkIsService("use an exact counter");
    return subject(request);
  }

  private Subject subject(ApiRequest request) {
    Counter counter = validator.counter(request, CounterKind.EXACT);
    String user = actingUserOf(request);
    Actor actor = request.isRead() ? Actor.NONE : validator.actors().of(callerOf(request), user);
    return new Subject(request.pathId("id"), counter, Strings.nullToEmpty(user), actor);
  }

  static long atLeast(long min, String field, BigInteger number) {
    if (number.compareTo(BigInteger.valueOf(min)) < 0) {
      throw badRequest("invalid_field", "'" + field + "' must be at least " + min + ".");
    }
    return RequestValidator.inRange(field, number);
  }

  private static Response response(ExactResult result) {
    if (result instanceof ExactResult.Balance b) {
      return Response.json(
          new BalanceJson(b.total(), b.held(), b.available(), b.revision(), b.maxPerUser()));
    }
    if (result instanceof ExactResult.Reservation r) {
      return Response.json(
          new ReservationJson(r.id(), r.amount(), r.state().word(), r.expiresAt()));
    }
    return Response.problem(((ExactResult.Refused) result).problem());
  }
}
