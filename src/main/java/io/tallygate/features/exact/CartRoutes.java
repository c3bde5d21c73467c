package io.tallygate.features.exact;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.platform.http.JsonBodyParser.invalidField;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.auth.Caller;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.features.exact.ExactResult.State;
import io.tallygate.model.Actor;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBodyParser;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.vertx.core.Future;
import java.math.BigInteger;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds, shows and ends carts. The path names no type, so a key's types are checked for each line.
 */
record CartRoutes(RequestValidator validator, SqlReadQueue reads, ExactCounterService service) {
  private static final String CART = "/v1/reservations/{reservation}";
  private static final int MAX_LINES = 50;

  private record HoldBody(
      @Nullable String user, @Nullable BigInteger ttlSeconds, @Required List<JsonNode> lines) {}

  private record LineBody(
      @Required String type,
      @Required String id,
      @Required String counter,
      @Nullable BigInteger amount) {}

  private record LineJson(String type, String id, String counter, long amount) {}

  private record CartJson(String id, String state, Instant expiresAt, List<LineJson> lines) {}

  void addTo(Routes routes) {
    routes
        .put(CART, this::hold)
        .get(CART, request -> find(request).map(found -> response(found.cart())))
        .post(CART + "/confirm", request -> end(request, State.CONFIRMED))
        .post(CART + "/cancel", request -> end(request, State.CANCELLED));
  }

  private Future<Response> hold(ApiRequest request) {
    String id = idOf(request);
    Caller caller = callerOf(request);
    String named = actingUserOf(request);
    return request
        .body(HoldBody.class)
        .map(
            body -> {
              if (named != null && body.user != null && !named.equals(body.user)) {
                throw invalidField("user", "differs from ?user=");
              }
              String user = named == null ? caller.actingUser(body.user) : named;
              var hold = new CartCommand.Hold(ExactRoutes.ttl(body.ttlSeconds));
              return new CartCommand(
                  id,
                  lines(caller, body.lines),
                  Strings.nullToEmpty(user),
                  validator.actors().of(caller, user),
                  hold);
            })
        .compose(service::commit)
        .map(CartRoutes::response);
  }

  /**
   * Lines that name the same counter of the same target become one, with the sum of their amounts.
   */
  private List<CartLine> lines(Caller caller, List<JsonNode> given) {
    if (given.isEmpty() || given.size() > MAX_LINES) {
      throw invalidField("lines", "has " + given.size() + " lines; expected 1 to " + MAX_LINES);
    }
    var lines = new LinkedHashMap<CounterKey, CartLine>();
    for (int i = 0; i < given.size(); i++) {
      try {
        CartLine line = line(caller, JsonBodyParser.bind(given.get(i), LineBody.class, "A line"));
        lines.merge(
            line.key(),
            line,
            (first, next) ->
                new CartLine(
                    line.key(),
                    line.type(),
                    line.counter(),
                    RequestValidator.inRange(
                        "amount", BigInteger.valueOf(first.amount() + next.amount()))));
      } catch (ProblemException bad) {
        Problem problem = bad.problem();
        throw ProblemException.of(
            problem.status(), problem.code(), "In lines[" + i + "]: " + problem.detail());
      }
    }
    return List.copyOf(lines.values());
  }

  private CartLine line(Caller caller, LineBody body) {
    Counter counter =
        validator.counter(validator.type(caller, body.type), body.counter, CounterKind.EXACT);
    long amount = body.amount == null ? 1 : ExactRoutes.atLeast(1, "amount", body.amount);
    return new CartLine(
        CounterKey.of(counter, Ids.check("id", body.id)), body.type, body.counter, amount);
  }

  /** A cart's lines never change, so they can be read before their counts are locked. */
  private Future<Response> end(ApiRequest request, State state) {
    String id = idOf(request);
    String user = actingUserOf(request);
    Actor actor = validator.actors().of(callerOf(request), user);
    return request
        .expectNoBody()
        .compose(empty -> find(request))
        .compose(
            found -> {
              // A deleted item must neither keep the others held, nor hide that the cart has ended.
              boolean needsAll = state == State.CONFIRMED && found.cart().state() == State.HELD;
              List<CartLine> lines =
                  needsAll || found.remaining().isEmpty()
                      ? found.cart().lines()
                      : found.remaining();
              return service.commit(
                  new CartCommand(
                      id, lines, Strings.nullToEmpty(user), actor, new CartCommand.End(state)));
            })
        .map(CartRoutes::response);
  }

  private Future<CartRows.Found> find(ApiRequest request) {
    String id = idOf(request);
    return reads
        .run(client -> CartRows.read(client, List.of(id)))
        .recover(ProblemException::withoutDatabase)
        .map(
            all -> {
              if (all.isEmpty()) {
                throw new ProblemException(ExactResult.Refused.unknown().problem());
              }
              var caller = (Caller.Service) callerOf(request);
              all.get(0).cart().lines().forEach(line -> caller.checkCovers(line.type()));
              return all.get(0);
            });
  }

  private static String idOf(ApiRequest request) {
    callerOf(request).checkIsService("use a cart");
    checkUserParameter(request);
    return request.pathId("reservation");
  }

  private static Response response(ExactResult result) {
    if (!(result instanceof ExactResult.Cart cart)) {
      return Response.problem(((ExactResult.Refused) result).problem());
    }
    List<LineJson> lines =
        Lists.transform(
            cart.lines(),
            line -> new LineJson(line.type(), line.key().id(), line.counter(), line.amount()));
    return Response.json(new CartJson(cart.id(), cart.state().word(), cart.expiresAt(), lines));
  }
}
