package io.tallygate.exact;

import com.google.common.base.Strings;
import io.tallygate.api.Caller;
import io.tallygate.api.Gate;
import io.tallygate.api.Ids;
import io.tallygate.api.Requests;
import io.tallygate.counting.Counting;
import io.tallygate.decided.Account;
import io.tallygate.exact.Ruling.State;
import io.tallygate.http.Call;
import io.tallygate.http.Fields;
import io.tallygate.http.JsonWriter;
import io.tallygate.http.Refusal;
import io.tallygate.http.Response;
import io.tallygate.http.Routes;
import io.tallygate.model.Counter;
import io.tallygate.model.Kind;
import io.tallygate.model.TargetType;
import io.vertx.core.Future;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** Shows, sets and reserves exact counters. Additions come through the route of tallies. */
public final class ExactRoutes {
  private static final String COUNTER = "/v1/targets/{type}/{id}/counters/{counter}";
  private static final String RESERVATION = COUNTER + "/reservations/{reservation}";
  private static final int DEFAULT_TTL_SECONDS = 600;
  private static final int MAX_TTL_SECONDS = (int) Duration.ofDays(365).toSeconds();

  private final Gate gate;
  private final Counting cache;
  private final Teller teller;

  /** The counter that a call names, and its acting user or else an empty one. */
  private record Subject(TargetType type, String id, Counter counter, String user) {
    Order order(Order.Action action) {
      return new Order(Account.of(type, id, counter), user, action);
    }
  }

  public ExactRoutes(Gate gate, Counting cache, Teller teller) {
    this.gate = gate;
    this.cache = cache;
    this.teller = teller;
  }

  public void addTo(Routes routes) {
    routes
        .get(COUNTER, call -> show(teller.look(forService(call).order(new Order.Show()))))
        .put(COUNTER, this::set)
        .put(RESERVATION, this::reserve)
        .get(RESERVATION, this::showReservation)
        .post(RESERVATION + "/confirm", call -> end(call, State.CONFIRMED))
        .post(RESERVATION + "/cancel", call -> end(call, State.CANCELLED));
  }

  private Future<Response> set(Call call) {
    Caller caller = gate.callers().identifyWriter(call);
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
              return gate.writes()
                  .admit(caller)
                  .compose(admitted -> show(teller.commit(subject.order(set))));
            });
  }

  private static Order.SetTotal newTotal(Fields body) {
    body.allowOnly(List.of("total", "ifRevision")).require("total");
    long ifRevision = number(body, "ifRevision", 0, 0);
    return new Order.SetTotal(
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
                    teller.take(
                        subject.order(hold),
                        hold.amount(),
                        cache,
                        subject.type(),
                        subject.counter())));
  }

  private static Order.Reserve hold(String id, Fields body) {
    int ttl = body.positive("ttlSeconds", DEFAULT_TTL_SECONDS, MAX_TTL_SECONDS);
    return new Order.Reserve(id, number(body, "amount", 1, 1), Duration.ofSeconds(ttl));
  }

  private Future<Response> showReservation(Call call) {
    return show(teller.look(forService(call).order(new Order.ShowReservation(reservation(call)))));
  }

  private Future<Response> end(Call call, State state) {
    Order order = forService(call).order(new Order.End(reservation(call), state));
    return call.body()
        .map(body -> body.allowOnly(List.of()))
        .compose(empty -> show(teller.commit(order)));
  }

  private Subject forService(Call call) {
    Caller caller = gate.callers().identify(call);
    caller.checkIsService("use an exact counter");
    return subject(call, caller);
  }

  private Subject subject(Call call, Caller caller) {
    TargetType type = gate.requests().type(call.path("type"));
    Counter counter = Requests.counter(type, call.path("counter"), Kind.EXACT);
    String user = Strings.nullToEmpty(caller.actingUser(call.query().get("user")));
    return new Subject(type, Ids.check("id", call.path("id")), counter, user);
  }

  private static String reservation(Call call) {
    return Ids.check("reservation", call.path("reservation"));
  }

  private static long number(Fields body, String name, long ifAbsent, long least) {
    BigInteger number = body.integer(name, ifAbsent);
    if (number.compareTo(BigInteger.valueOf(least)) < 0) {
      throw Refusal.of(400, "invalid_field", "'" + name + "' must be at least " + least + ".");
    }
    return Requests.inRange(name, number);
  }

  private static Future<Response> show(Future<Ruling> ruled) {
    return ruled.map(
        ruling -> {
          if (ruling instanceof Ruling.Levels levels) {
            return Response.json(json(levels));
          }
          return ruling instanceof Ruling.Reservation reservation
              ? Response.json(json(reservation))
              : Response.problem(((Ruling.Refused) ruling).problem());
        });
  }

  private static JsonWriter json(Ruling.Levels levels) {
    return json -> {
      json.writeStartObject();
      json.writeNumberField("total", levels.total());
      json.writeNumberField("held", levels.held());
      json.writeNumberField("available", levels.available());
      json.writeNumberField("revision", levels.revision());
      json.writeEndObject();
    };
  }

  private static JsonWriter json(Ruling.Reservation reservation) {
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
