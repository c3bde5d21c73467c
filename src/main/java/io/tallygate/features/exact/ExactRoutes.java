package io.tallygate.features.exact;

import com.google.common.base.Strings;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.features.exact.CommandResult.State;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TargetType;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Fields;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** Shows, sets and reserves exact counters. Additions come through the route of tallies. */
final class ExactRoutes {
  private static final String COUNTER = "/v1/targets/{type}/{id}/counters/{counter}";
  private static final String RESERVATION = COUNTER + "/reservations/{reservation}";
  private static final int DEFAULT_TTL_SECONDS = 600;
  private static final int MAX_TTL_SECONDS = (int) Duration.ofDays(365).toSeconds();

  private final RequestValidator validator;
  private final RateLimiter limiter;
  private final CounterReader cache;
  private final ExactCounterService service;

  /** The counter that a call names, and its acting user or else an empty one. */
  private record Subject(TargetType type, String id, Counter counter, String user) {
    Command order(Command.Action action) {
      return new Command(CounterKey.of(type, id, counter), user, action);
    }
  }

  ExactRoutes(
      RequestValidator validator,
      RateLimiter limiter,
      CounterReader cache,
      ExactCounterService service) {
    this.validator = validator;
    this.limiter = limiter;
    this.cache = cache;
    this.service = service;
  }

  void addTo(Routes routes) {
    routes
        .get(COUNTER, call -> show(service.look(forService(call).order(new Command.Show()))))
        .put(COUNTER, this::set)
        .put(RESERVATION, this::reserve)
        .get(RESERVATION, this::showReservation)
        .post(RESERVATION + "/confirm", call -> end(call, State.CONFIRMED))
        .post(RESERVATION + "/cancel", call -> end(call, State.CANCELLED));
  }

  private Future<Response> set(Call call) {
    Caller caller = Authenticator.writerOf(call);
    Subject subject = subject(call, caller);
    if (!subject.counter().options().ownerMayReset() || !subject.id().equals(subject.user())) {
      caller.checkIsService("set " + subject.counter().name());
    }
    return call.body()
        .map(ExactRoutes::newTotal)
        .compose(
            set -> {
              if (set.total() != 0) {
                caller.checkIsService("set a total other than 0");
              }
              return limiter
                  .admit(caller)
                  .compose(admitted -> show(service.commit(subject.order(set))));
            });
  }

  private static Command.SetTotal newTotal(Fields body) {
    body.allowOnly(List.of("total", "ifRevision")).require("total");
    long ifRevision = number(body, "ifRevision", 0, 0);
    return new Command.SetTotal(
        number(body, "total", 0, 0),
        body.has("ifRevision") ? OptionalLong.of(ifRevision) : OptionalLong.empty());
  }

  private Future<Response> reserve(Call call) {
    Subject subject = forService(call);
    String id = reservation(call);
    return call.body()
        .map(body -> hold(id, body.allowOnly(List.of("amount", "ttlSeconds"))))
        .compose(
            hold ->
                show(
                    service.take(
                        subject.order(hold),
                        hold.amount(),
                        cache,
                        subject.type(),
                        subject.counter())));
  }

  private static Command.Reserve hold(String id, Fields body) {
    int ttl = body.positive("ttlSeconds", DEFAULT_TTL_SECONDS, MAX_TTL_SECONDS);
    return new Command.Reserve(id, number(body, "amount", 1, 1), Duration.ofSeconds(ttl));
  }

  private Future<Response> showReservation(Call call) {
    return show(
        service.look(forService(call).order(new Command.ShowReservation(reservation(call)))));
  }

  private Future<Response> end(Call call, State state) {
    Command command = forService(call).order(new Command.End(reservation(call), state));
    return call.body()
        .map(body -> body.allowOnly(List.of()))
        .compose(empty -> show(service.commit(command)));
  }

  private Subject forService(Call call) {
    Caller caller = Authenticator.callerOf(call);
    caller.checkIsService("use an exact counter");
    return subject(call, caller);
  }

  private Subject subject(Call call, Caller caller) {
    TargetType type = validator.type(call.path("type"));
    Counter counter = RequestValidator.counter(type, call.path("counter"), CounterKind.EXACT);
    String user = Strings.nullToEmpty(caller.actingUser(call.query().get("user")));
    return new Subject(type, Ids.check("id", call.path("id")), counter, user);
  }

  private static String reservation(Call call) {
    return Ids.check("reservation", call.path("reservation"));
  }

  private static long number(Fields body, String name, long ifAbsent, long least) {
    BigInteger number = body.integer(name, ifAbsent);
    if (number.compareTo(BigInteger.valueOf(least)) < 0) {
      throw ProblemException.of(
          400, "invalid_field", "'" + name + "' must be at least " + least + ".");
    }
    return RequestValidator.inRange(name, number);
  }

  private static Future<Response> show(Future<CommandResult> ruled) {
    return ruled.map(
        result -> {
          if (result instanceof CommandResult.Levels levels) {
            return Response.json(json(levels));
          }
          return result instanceof CommandResult.Reservation reservation
              ? Response.json(json(reservation))
              : Response.problem(((CommandResult.Refused) result).problem());
        });
  }

  private static JsonWriter json(CommandResult.Levels levels) {
    return json -> {
      json.writeStartObject();
      json.writeNumberField("total", levels.total());
      json.writeNumberField("held", levels.held());
      json.writeNumberField("available", levels.available());
      json.writeNumberField("revision", levels.revision());
      json.writeEndObject();
    };
  }

  private static JsonWriter json(CommandResult.Reservation reservation) {
    return json -> {
      json.writeStartObject();
      json.writeStringField("id", reservation.id());
      json.writeNumberField("amount", reservation.amount());
      json.writeStringField("state", reservation.state().word());
      json.writeStringField("expiresAt", reservation.expiresAt().toString());
      json.writeEndObject();
    };
  }
}
