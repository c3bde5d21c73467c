package io.tallygate.api;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.writerOf;

import com.google.common.base.Ticker;
import io.tallygate.api.RequestValidator.UncheckedWrite;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimitedWriter;
import io.tallygate.model.Request;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Sets and clears reactions and adds to counters, one change at a time or in a batch. */
public final class WriteRoutes {
  private record AddBody(@Nullable BigInteger delta) {}

  private final RequestValidator validator;
  private final RateLimitedWriter writer;
  private final boolean takesVisitors;
  private final LoadShedder shedder = new LoadShedder(Ticker.systemTicker());

  public WriteRoutes(RequestValidator validator, RateLimitedWriter writer) {
    this.validator = validator;
    this.writer = writer;
    this.takesVisitors = validator.types().takesVisitors();
  }

  public void addTo(Routes routes) {
    routes
        .put("/v1/targets/{type}/{id}/reactions/{counter}", request -> react(request, true))
        .post("/v1/targets/{type}/{id}/counters/{counter}", this::add)
        .post("/v1/changes", this::batch)
        .delete("/v1/targets/{type}/{id}/reactions/{counter}", request -> react(request, false));
  }

  private Future<Response> react(ApiRequest request, boolean on) {
    Caller caller = writerOf(request);
    var write = UncheckedWrite.of(request, WriteHeaders.prefersDurable(request));
    Request.Write reaction = validator.react(caller, write, on, request.query().get("at"));
    return request.expectNoBody().compose(empty -> write(caller, reaction));
  }

  private Future<Response> add(ApiRequest request) {
    Caller caller = adderOf(request);
    var write = UncheckedWrite.of(request, WriteHeaders.prefersDurable(request));
    String key = WriteHeaders.idempotencyKey(request);
    return request
        .body(AddBody.class, new AddBody(null))
        .compose(body -> write(caller, validator.add(caller, write, body.delta(), key)));
  }

  private Future<Response> batch(ApiRequest request) {
    Caller caller = adderOf(request);
    boolean durable = WriteHeaders.prefersDurable(request);
    var batch = new ChangeBatchRequest(validator, caller, actingUserOf(request), durable);
    return request
        .body()
        .map(
            body -> {
              shedder.admit(body.length());
              return batch.parse(body);
            })
        .compose(writes -> shedder.track(writes.size(), writer.writeAll(caller, writes)))
        .map(batch::response);
  }

  /** If no counter takes a caller without credentials, their body need not be read. */
  private Caller adderOf(ApiRequest request) {
    return takesVisitors ? callerOf(request) : writerOf(request);
  }

  private Future<Response> write(Caller caller, Request.Write write) {
    return writer.write(caller, write).map(answer -> TargetJson.response(caller, write, answer));
  }
}
