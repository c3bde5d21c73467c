package io.tallygate.platform.http;

import static io.tallygate.model.ProblemException.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.tallygate.config.HttpSettings;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.Routes.Route;
import io.tallygate.platform.metrics.RouteMeter;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes each request to its endpoint with a Vert.x Web router, and turns failures into problems.
 *
 * <p>Ids must stay exact, and Vert.x would merge different ones: it collapses {@code ..} and {@code
 * //} in a path, and replaces invalid UTF-8 in a {@code :parameter}. So routes match the raw path,
 * by regular expressions that capture nothing, and {@link ApiRequest} decodes the segments.
 */
final class RequestRouter {
  private static final Logger log = LoggerFactory.getLogger(RequestRouter.class);
  private static final String REQUEST = "request";
  private static final Problem INTERNAL_ERROR =
      Problem.of(500, "internal_error", "The gateway failed; its log has the cause.");

  private static final Problem NO_AUTHORITY =
      Problem.of(400, "malformed_http", "The request has no valid :authority header.");

  /** Vert.x matches a route's path before its method, so each method has a router of its own. */
  private final Map<HttpMethod, Router> routers = new HashMap<>();

  private final Router noRoutes;
  private final List<Route> routes;
  private final Duration bodyTimeout;
  private final Cors cors;
  private final ResponseSender sender;
  private final RouteMeter unmatchedMeter;

  RequestRouter(
      Vertx vertx, String listener, Routes table, HttpSettings settings, ResponseSender sender) {
    this.noRoutes = Router.router(vertx);
    this.routes = table.list();
    this.bodyTimeout = settings.bodyTimeout();
    this.cors = new Cors(settings.corsOrigins());
    this.sender = sender;
    this.unmatchedMeter = new RouteMeter(listener, "none");
    for (Route route : routes) {
      var meter = new RouteMeter(listener, route.toString());
      for (HttpMethod method : route.methods()) {
        add(routers.computeIfAbsent(method, first -> Router.router(vertx)), route, meter);
      }
    }
    for (Router router : Iterables.concat(routers.values(), List.of(noRoutes))) {
      router.route().handler(this::handleUnmatched).failureHandler(this::handleFailure);
    }
  }

  void handle(HttpServerRequest request) {
    // The router rejects HTTP/1.1 with no valid Host, and simple health checkers send none.
    // A % is looked for first, because Vert.x can throw while it parses one.
    String host = request.getHeader(HttpHeaders.HOST);
    if (request.version() == HttpVersion.HTTP_1_1
        && (host == null || host.contains("%") || HostAndPort.parseAuthority(host, -1) == null)) {
      request.headers().set(HttpHeaders.HOST, "unknown");
    }
    routers.getOrDefault(request.method(), noRoutes).handle(request);
  }

  private void add(Router router, Route route, RouteMeter meter) {
    List<String> parameters = route.parameterNames();
    var webRoute = router.routeWithRegex(route.regex().pattern()).useNormalizedPath(false);
    webRoute.handler(
        context -> {
          var request = new ApiRequest(context.request(), parameters, meter, bodyTimeout);
          context.put(REQUEST, request);
          route
              .endpoint()
              .handle(request)
              .onComplete(response -> sender.send(request, response), context::fail);
        });
  }

  private void handleUnmatched(RoutingContext context) {
    HttpServerRequest http = context.request();
    var request = new ApiRequest(http, List.of(), unmatchedMeter, bodyTimeout);
    // An HTTP/2 CONNECT request has no path.
    String path = requireNonNullElse(http.path(), "");
    if (context.failed() && path.startsWith("/")) {
      sender.send(request, Response.problem(NO_AUTHORITY));
    } else {
      sender.send(request, Cors.isPreflight(http) ? cors.preflight(http) : noRoute(path));
    }
  }

  /** The router's own 405 has no body, and it does not tell a handler which methods it saw. */
  private Response noRoute(String path) {
    String allowed =
        routes.stream()
            .filter(route -> route.regex().matcher(path).matches())
            .flatMap(route -> route.methods().stream().map(HttpMethod::name))
            .collect(joining(", "));
    if (allowed.isEmpty()) {
      return Response.problem(
          Problem.of(404, "unknown_route", "No route has the path " + quote(path) + "."));
    }
    var problem = Problem.of(405, "method_not_allowed", "This path takes only " + allowed + ".");
    return Response.problem(problem).withHeader("Allow", allowed);
  }

  private void handleFailure(RoutingContext context) {
    ApiRequest request = context.get(REQUEST);
    if (request == null) {
      // The router gave up before it tried any route, as it does for "OPTIONS *".
      handleUnmatched(context);
    } else if (context.failure() instanceof ProblemException expected) {
      sender.send(request, Response.problem(expected.problem()));
    } else {
      // The path stays out of the log, because it holds callers' ids.
      log.error("The {} request {} failed", request.http.method(), request.id, context.failure());
      sender.send(request, Response.problem(INTERNAL_ERROR));
    }
  }
}
