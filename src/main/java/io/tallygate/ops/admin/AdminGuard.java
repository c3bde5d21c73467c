package io.tallygate.ops.admin;

import io.tallygate.config.Secret;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.http.ApiKeys;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Response;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Wraps an admin route: checks the admin key, and gives up on a store that does not answer. */
public final class AdminGuard implements UnaryOperator<Endpoint> {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final ApiKeys keys;
  private final boolean open;

  /** If {@code open}, a caller with no credentials is an admin, which suits only {@code dev}. */
  public AdminGuard(Supplier<List<Secret>> adminKeys, boolean open) {
    this.keys = new ApiKeys(adminKeys);
    this.open = open;
  }

  @Override
  public Endpoint apply(Endpoint endpoint) {
    return call -> {
      String credential = call.bearer();
      if (credential == null ? !open : !keys.contains(credential)) {
        throw ProblemException.unauthorized(
            "This route needs an admin key as the bearer credential.");
      }
      if (credential == null) {
        CsrfGuard.require(call);
      }
      return Deadline.within(TIMEOUT, endpoint.answer(call)).otherwise(AdminGuard::explain);
    };
  }

  private static Response explain(Throwable failure) {
    return Response.problem(
        failure instanceof ProblemException refused
            ? refused.problem()
            : Problem.unavailable("A store did not answer: " + OutageLog.describe(failure) + "."));
  }
}
