package io.tallygate.api;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.config.Settings;
import io.tallygate.model.Counter;
import io.tallygate.model.Request;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Response;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Clock;

/**
 * Answers an admin as the public routes would answer a service. It borrows one event loop's
 * services, and may be called from any other context.
 */
public final class AdminInspector {
  private final Context loop;
  private final Services services;
  private final RequestValidator validator;
  private final ReadRoutes reads;
  private final ListRoutes lists;

  public AdminInspector(Context loop, Settings settings, Services services) {
    var authenticator = new Authenticator(() -> settings, false, services.tokens());
    this.loop = loop;
    this.services = services;
    this.validator = new RequestValidator(settings.types(), Clock.systemUTC());
    this.reads = new ReadRoutes(authenticator, validator, services.counting());
    this.lists = new ListRoutes(authenticator, validator, services.lists());
  }

  public Future<Response> target(Call call) {
    return onLoop(call, reads::target);
  }

  public Future<Response> reactors(Call call) {
    return onLoop(call, lists::reactors);
  }

  public Future<Response> react(Call call, boolean on) {
    Request reaction =
        validator.react(Caller.SERVICE, RequestValidator.Draft.of(call, true), on, null);
    return onLoop(
        call,
        same ->
            services
                .counting()
                .answer(reaction)
                .map(answer -> TargetJson.response(Caller.SERVICE, reaction, answer)));
  }

  /** Returns the counter that the path names. */
  public Counter counter(Call call) {
    return RequestValidator.counter(validator.type(call.path("type")), call.path("counter"));
  }

  private Future<Response> onLoop(Call call, Endpoint endpoint) {
    Promise<Response> answer = Promise.promise();
    loop.runOnContext(
        ignored ->
            succeededFuture(call.attach(Caller.SERVICE))
                .compose(endpoint::answer)
                .onComplete(answer));
    return Future.fromCompletionStage(
        answer.future().toCompletionStage(), requireNonNull(Vertx.currentContext()));
  }
}
