package io.tallygate.ops.admin;

import static io.tallygate.model.ProblemException.forbidden;
import static io.tallygate.model.ProblemException.unauthorized;

import com.google.common.net.HostAndPort;
import io.tallygate.api.auth.Caller;
import io.tallygate.config.HostAndPortParser;
import io.tallygate.config.Secret;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.http.ApiKeys;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Response;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Wraps an admin endpoint: checks the admin key, and times out if a store does not answer. */
public final class AdminGuard {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** What a browser says of the console's own requests, and of an address that was typed. */
  private static final Set<String> OWN_SITE = Set.of("same-origin", "none");

  private final ApiKeys keys;
  private final boolean open;

  /** If {@code open}, a caller with no credentials is an admin, which suits only {@code dev}. */
  public AdminGuard(Supplier<List<Secret>> adminKeys, boolean open) {
    this.keys = new ApiKeys(adminKeys);
    this.open = open;
  }

  /** An admin counts as a service, so that the console can reuse endpoints of the public API. */
  public Endpoint guard(Endpoint endpoint) {
    return request -> {
      String credential = request.bearer();
      if (credential == null && open) {
        rejectOtherSites(request);
      } else if (credential == null || !keys.contains(credential)) {
        throw unauthorized("This route needs an admin key as the bearer credential.");
      }
      return Timeouts.within(TIMEOUT, endpoint.handle(request.attach(new Caller.Service())))
          .otherwise(AdminGuard::explain);
    };
  }

  /**
   * Listening on loopback does not keep other websites out. A page can make its visitor's browser
   * post there (CSRF), or point its own host name there and read the responses (DNS rebinding).
   */
  private static void rejectOtherSites(ApiRequest request) {
    HostAndPort authority = request.authority();
    if (authority == null || !HostAndPortParser.isLoopback(authority)) {
      throw forbidden("Without an admin key, the host must be localhost or a loopback address.");
    }
    String origin = request.header("Origin");
    String site = request.header("Sec-Fetch-Site");
    if ((origin != null && !origin.equals("http://" + authority))
        || (site != null && !OWN_SITE.contains(site))) {
      throw forbidden("A page of another site needs an admin key.");
    }
  }

  private static Response explain(Throwable failure) {
    return Response.problem(
        failure instanceof ProblemException expected
            ? expected.problem()
            : Problem.unavailable("A store did not answer: " + OutageLog.describe(failure) + "."));
  }
}
