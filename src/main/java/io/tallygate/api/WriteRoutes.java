package io.tallygate.api;

import com.google.common.base.Ticker;
import io.tallygate.api.RequestValidator.Draft;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimitedWriter;
import io.tallygate.model.Request;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.List;

/** Reactions, their removal and additions, one at a time or in a batch. */
public final class WriteRoutes {
  private static final List<String> ADDITION_FIELDS = List.of("delta");

  private final RequestValidator validator;
  private final RateLimitedWriter writes;
  private final LoadShedder shedder = new LoadShedder(Ticker.systemTicker());

  public WriteRoutes(RequestValidator validator, RateLimitedWriter writes) {

    this.validator = validator;
    this.writes = writes;
  }

  public void addTo(Routes routes) {
    routes
        .put("/v1/targets/{type}/{id}/reactions/{counter}", this::react)
        .delete("/v1/targets/{type}/{id}/reactions/{counter}", this::unreact)
        .post("/v1/targets/{type}/{id}/counters/{counter}", this::add)
        .post("/v1/changes", this::changes);
  }

  Future<Response> react(Call call) {
    return setReaction(call, true);
  }

  Future<Response> unreact(Call call) {
    return setReaction(call, false);
  }

  Future<Response> add(Call call) {
    Caller caller = Authenticator.writerOf(call);
    Draft draft = draft(call);
    String key = WriteHeaders.idempotencyKey(call);
    return call.body()
        .map(body -> body.allowOnly(ADDITION_FIELDS).integer("delta", 1))
        .compose(delta -> apply(caller, validator.add(caller, draft, delta, key)));
  }

  Future<Response> changes(Call call) {
    Caller caller = Authenticator.writerOf(call);
    String user = caller.actingUser(call.query().get("user"));
    var batch = new ChangeBatch(validator, caller, user, WriteHeaders.prefersDurable(call));
    return call.readBodyLength()
        .compose(
            bytes -> {
              shedder.admit(bytes);
              return call.body();
            })
        .map(batch::accept)
        .compose(accepted -> shedder.track(accepted.size(), writes.applyAll(caller, accepted)))
        .map(answers -> Response.json(batch.results(answers)));
  }

  private Future<Response> setReaction(Call call, boolean on) {
    Caller caller = Authenticator.writerOf(call);
    Request.Write reaction = validator.react(caller, draft(call), on, call.query().get("at"));
    return call.body()
        .map(body -> body.allowOnly(List.of()))
        .compose(empty -> apply(caller, reaction));
  }

  private Future<Response> apply(Caller caller, Request.Write write) {
    return writes.apply(caller, write).map(answer -> TargetJson.response(caller, write, answer));
  }

  private static Draft draft(Call call) {
    return Draft.of(call, WriteHeaders.prefersDurable(call));
  }
}
