package io.tallygate.api;

import io.tallygate.api.Requests.Draft;
import io.tallygate.counting.Counting;
import io.tallygate.http.Call;
import io.tallygate.http.Response;
import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.vertx.core.Future;
import java.util.List;

/** Reactions, their removal and additions, one at a time or in a batch. */
final class WriteRoutes {
  private static final List<String> ADDITION_FIELDS = List.of("delta");

  private final Callers callers;
  private final Requests requests;
  private final Counting counting;

  WriteRoutes(Callers callers, Requests requests, Counting counting) {
    this.callers = callers;
    this.requests = requests;
    this.counting = counting;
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
    return call.body()
        .map(batch::accept)
        .compose(this::applyAll)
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
    return counting.answer(write).map(answer -> TargetJson.response(caller, write, answer));
  }

  private Future<List<Answer>> applyAll(List<Request> writes) {
    return writes.isEmpty() ? Future.succeededFuture(List.of()) : counting.answerAll(writes);
  }

  private static Draft draft(Call call) {
    return new Draft(
        call.path("type"),
        call.path("id"),
        call.path("counter"),
        call.query().get("user"),
        WriteHeaders.prefersDurable(call));
  }
}
