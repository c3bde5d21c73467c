package io.tallygate.api;

import com.google.common.base.Ticker;
import io.tallygate.api.Requests.Draft;
import io.tallygate.http.Call;
import io.tallygate.http.Response;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.List;

/** Reactions, their removal and additions, one at a time or in a batch. */
final class WriteRoutes {
  private static final List<String> ADDITION_FIELDS = List.of("delta");

  private final Callers callers;
  private final Requests requests;
  private final Writes writes;
  private final LoadShedder shedder = new LoadShedder(Ticker.systemTicker());

  WriteRoutes(Callers callers, Requests requests, Writes writes) {
    this.callers = callers;
    this.requests = requests;
    this.writes = writes;
  }

  Future<Response> react(Call call) {
    return setReaction(call, true);
  }

  Future<Response> unreact(Call call) {
    return setReaction(call, false);
  }

  Future<Response> add(Call call) {
    Caller caller = callers.identifyWriter(call);
    Draft draft = draft(call);
    String key = WriteHeaders.idempotencyKey(call);
    return call.body()
        .map(body -> body.allowOnly(ADDITION_FIELDS).integer("delta", 1))
        .compose(delta -> apply(caller, requests.add(caller, draft, delta, key)));
  }

  Future<Response> changes(Call call) {
    Caller caller = callers.identifyWriter(call);
    String user = caller.actingUser(call.query().get("user"));
    var batch = new Batch(requests, caller, user, WriteHeaders.prefersDurable(call));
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
    Caller caller = callers.identifyWriter(call);
    Request reaction = requests.react(caller, draft(call), on, call.query().get("at"));
    return call.body()
        .map(body -> body.allowOnly(List.of()))
        .compose(empty -> apply(caller, reaction));
  }

  private Future<Response> apply(Caller caller, Request write) {
    return writes.apply(caller, write).map(answer -> TargetJson.response(caller, write, answer));
  }

  private static Draft draft(Call call) {
    return Draft.of(call, WriteHeaders.prefersDurable(call));
  }
}
