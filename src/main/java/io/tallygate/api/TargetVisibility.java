package io.tallygate.api;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.CounterReader;
import io.tallygate.counters.store.TargetGuard;
import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.vertx.core.Future;
import java.util.List;

/**
 * Checks that a caller may see a target, for the routes that then read something else about it from
 * PostgreSQL.
 */
public record TargetVisibility(
    RequestValidator validator, CounterReader reader, SqlReadQueue reads) {

  /** Returns the access of the target in the path, or fails as a read of that target would. */
  public Future<TargetAccess> check(ApiRequest request) {
    var read = new Request.Read(validator.type(request), request.pathId("id"), null);
    return reader
        .read(read)
        .compose(answer -> confirmed(read, answer))
        .map(answer -> callerOf(request).filter(read, answer))
        .compose(
            answer ->
                answer instanceof TargetView view
                    ? succeededFuture(view.access())
                    : failedFuture(new ProblemException((Problem) answer)));
  }

  /** These routes cannot say {@code degraded}, so they never go by a state that may be stale. */
  private Future<Answer> confirmed(Request.Read read, Answer answer) {
    if (!(answer instanceof TargetView view) || !view.degraded()) {
      return succeededFuture(answer);
    }
    Target target = read.type().target(read.id());
    return reads
        .run(client -> TargetGuard.read(client, List.of(target)))
        .recover(ProblemException::withoutDatabase)
        .map(stored -> view.withAccess(stored.accessOf(target)));
  }
}
