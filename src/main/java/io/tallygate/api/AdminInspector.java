package io.tallygate.api;

import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterWriter;
import io.tallygate.model.Counter;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Response;
import io.vertx.core.Future;

/** Answers the console's questions about a target, as the public routes would answer a service. */
public final class AdminInspector {
  private final RequestValidator validator;
  private final ReadRoutes reads;
  private final ListRoutes lists;
  private final CounterWriter writer;

  public AdminInspector(
      RequestValidator validator, ReadRoutes reads, ListRoutes lists, CounterWriter writer) {
    this.validator = validator;
    this.reads = reads;
    this.lists = lists;
    this.writer = writer;
  }

  public Future<Response> target(Call call) {
    return reads.target(call.attach(Caller.SERVICE));
  }

  public Future<Response> reactors(Call call) {
    return lists.reactors(call.attach(Caller.SERVICE));
  }

  public Future<Response> react(Call call, boolean on) {
    var reaction = validator.react(Caller.SERVICE, RequestValidator.Draft.of(call, true), on, null);
    return writer
        .write(reaction)
        .map(answer -> TargetJson.response(Caller.SERVICE, reaction, answer));
  }

  /** Returns the counter that the path names. */
  public Counter counter(Call call) {
    return RequestValidator.counter(validator.type(call.path("type")), call.path("counter"));
  }
}
