package io.tallygate.api;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.CounterReader;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.ApiRequest;
import io.vertx.core.Future;

/** Checks that a caller may see a target, for the routes that then read something else about it. */
public record TargetVisibility(RequestValidator validator, CounterReader reader) {

  /** Returns the access of the target in the path, or fails as a read of that target would. */
  public Future<TargetAccess> check(ApiRequest request) {
    var read = new Request.Read(validator.type(request), request.pathId("id"), null);
    return reader
        .read(read)
        .map(answer -> callerOf(request).filter(read, answer))
        .compose(
            answer ->
                answer instanceof TargetView view
                    ? succeededFuture(view.access())
                    : failedFuture(new ProblemException((Problem) answer)));
  }
}
