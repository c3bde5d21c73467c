package io.tallygate.http;

import static java.util.stream.Collectors.joining;

import io.tallygate.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table of routes, and the one place where answers and faults become HTTP replies.
 *
 * <p>It stands in for Vert.x Web's router, which runs a regular expression for each route and
 * rewrites paths in ways that would merge different ids. The first route that matches wins.
 */
public final class Routes {
  private static final Logger log = LoggerFactory.getLogger(Routes.class);
  private static final CharSequence PRIVATE = HttpHeaders.createOptimized("private, no-store");
  private static final Problem FAULT =
      Problem.of(500, "internal_error", "The gateway failed; its log has the cause.");

  private record Entry(Route route, Endpoint endpoint) {}

  private final List<Entry> entries = new ArrayList<>();
  private final UnaryOperator<Endpoint> wrapper;

  public Routes() {
    this(UnaryOperator.identity());
  }

  /** Puts the wrapper around every endpoint that is added. */
  public Routes(UnaryOperator<Endpoint> wrapper) {
    this.wrapper = wrapper;
  }

  /** The route answers HEAD too. */
  public Routes get(String pattern, Endpoint endpoint) {
    return add(HttpMethod.GET, pattern, endpoint);
  }

  public Routes put(String pattern, Endpoint endpoint) {
    return add(HttpMethod.PUT, pattern, endpoint);
  }

  public Routes post(String pattern, Endpoint endpoint) {
    return add(HttpMethod.POST, pattern, endpoint);
  }

  public Routes delete(String pattern, Endpoint endpoint) {
    return add(HttpMethod.DELETE, pattern, endpoint);
  }

  public List<Route> list() {
    return entries.stream().map(Entry::route).toList();
  }

  private Routes add(HttpMethod method, String pattern, Endpoint endpoint) {
    entries.add(new Entry(new Route(method, pattern), wrapper.apply(endpoint)));
    return this;
  }

  void serve(HttpServerRequest request) {
    Body body = Body.isAnnounced(request) ? new Body(request) : null;
    answer(request, body)
        .onComplete(
            (response, failure) -> {
              if (body != null) {
                body.discardRest();
              }
              send(request, failure == null ? response : explain(request, failure));
            });
  }

  private Future<Response> answer(HttpServerRequest request, @Nullable Body body) {
    HttpMethod method = isHead(request) ? HttpMethod.GET : request.method();
    try {
      List<String> path = Route.split(request.path());
      for (Entry entry : entries) {
        if (entry.route.method().equals(method) && entry.route.matches(path)) {
          return entry.endpoint.answer(new Call(request, entry.route, path, body));
        }
      }
      return Future.succeededFuture(noRoute(request, path));
    } catch (RuntimeException e) {
      return Future.failedFuture(e);
    }
  }

  private Response noRoute(HttpServerRequest request, List<String> path) {
    String allowed =
        list().stream()
            .filter(route -> route.matches(path))
            .map(route -> route.method().name())
            .flatMap(name -> name.equals("GET") ? Stream.of("GET", "HEAD") : Stream.of(name))
            .collect(joining(", "));
    if (allowed.isEmpty()) {
      String detail = "No route has the path " + Refusal.quote(request.path()) + ".";
      return Response.problem(Problem.of(404, "unknown_route", detail));
    }
    var problem = Problem.of(405, "method_not_allowed", "This path takes only " + allowed + ".");
    return Response.problem(problem).withHeader("Allow", allowed);
  }

  private static Response explain(HttpServerRequest request, Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return Response.problem(refusal.problem());
    }
    // The path stays out of the log, because it holds callers' ids.
    log.error("A {} request failed", request.method(), failure);
    return Response.problem(FAULT);
  }

  private static void send(HttpServerRequest request, Response response) {
    if (request.response().closed()) {
      return;
    }
    HttpServerResponse out = response.describeOn(request.response());
    if (request.headers().contains(HttpHeaders.AUTHORIZATION)) {
      out.putHeader(HttpHeaders.CACHE_CONTROL, PRIVATE);
    }
    if (isHead(request)) {
      out.putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(response.body().length())).end();
    } else {
      out.end(response.body());
    }
  }

  private static boolean isHead(HttpServerRequest request) {
    return request.method().equals(HttpMethod.HEAD);
  }
}
