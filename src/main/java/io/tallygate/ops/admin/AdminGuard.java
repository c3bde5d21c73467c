package io.tallygate.ops.admin;

import static io.tallygate.model.ProblemException.forbidden;
import static io.tallygate.model.ProblemException.unauthorized;

import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import io.tallygate.api.auth.Caller;
import io.tallygate.config.HostAndPortParser;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.NamedKey;
import io.tallygate.config.Right;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.http.ApiKeys;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Response;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wraps an admin endpoint: checks the key and its rights, logs a write, and times out if a store
 * does not answer.
 */
public final class AdminGuard {
  private static final Logger log = LoggerFactory.getLogger(AdminGuard.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** What a browser says of the console's own requests, and of an address that was typed. */
  private static final Set<String> OWN_SITE = Set.of("same-origin", "none");

  private final LiveSettings live;
  private final boolean open;

  /** If {@code open}, a caller with no credentials is an admin, which suits only {@code dev}. */
  public AdminGuard(LiveSettings live, boolean open) {
    this.live = live;
    this.open = open;
  }

  /** An admin counts as a service, so that the console can reuse endpoints of the public API. */
  public Endpoint guard(Endpoint endpoint) {
    return request -> {
      NamedKey key = keyOf(request);
      Set<Right> enough = rightsFor(request);
      if (Collections.disjoint(key.rights(), enough)) {
        String needed = enough.stream().map(Right::word).collect(Collectors.joining(" or "));
        throw forbidden("This route needs a key that may " + needed + ".");
      }
      request.attach(
          new Caller.Service(
              NamedKey.of(key.name(), List.of(), Sets.union(key.rights(), Right.OF_SERVICES))));
      Future<Response> answered = Future.succeededFuture(request).compose(endpoint::handle);
      return Timeouts.within(TIMEOUT, answered)
          .otherwise(AdminGuard::explain)
          .onSuccess(response -> audit(key, request, response));
    };
  }

  private NamedKey keyOf(ApiRequest request) {
    String credential = request.bearer();
    if (credential == null && open) {
      rejectOtherSites(request);
      return Caller.Service.UNRESTRICTED.key();
    }
    NamedKey key = credential == null ? null : ApiKeys.find(live.keyRing().admins(), credential);
    if (key == null) {
      throw unauthorized("This route needs an admin key as the bearer credential.");
    }
    return key;
  }

  /**
   * Any one of these is enough. A new route that only reads is for monitors unless it is listed.
   */
  private static Set<Right> rightsFor(ApiRequest request) {
    String path = request.route().substring(request.route().indexOf('/'));
    if (path.startsWith("/admin/users/")) {
      return EnumSet.of(Right.MODERATE);
    } else if (path.startsWith("/admin/targets/")) {
      return request.isRead()
          ? EnumSet.of(Right.MONITOR, Right.MODERATE)
          : EnumSet.of(Right.MODERATE);
    } else if (!request.isRead()) {
      return EnumSet.of(Right.OPERATE);
    }
    return switch (path) {
      case "/admin/key", "/admin/jobs/{job}" -> Right.OF_ADMINS;
      case "/admin/dead-letters" -> EnumSet.of(Right.MONITOR, Right.OPERATE);
      default -> EnumSet.of(Right.MONITOR);
    };
  }

  /** The path stays out of the log, because it may name a user who is being erased. */
  private static void audit(NamedKey key, ApiRequest request, Response response) {
    if (!request.isRead()) {
      log.info(
          "The key {} called {}: status {}, request {}",
          key.name(),
          request.route(),
          response.status(),
          request.id());
    }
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
