package io.tallygate.platform.http;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of routes.
 *
 * <p>It stands in for Vert.x Web's router, which runs a regular expression for each route and
 * rewrites paths in ways that would merge different ids. The first route that matches wins.
 */
public final class Routes {
  static final int NONE = -1;

  private record Entry(Route route, Endpoint endpoint) {}

  private final List<Entry> entries;
  private final UnaryOperator<Endpoint> wrapper;

  public Routes() {
    this(new ArrayList<>(), UnaryOperator.identity());
  }

  private Routes(List<Entry> entries, UnaryOperator<Endpoint> wrapper) {
    this.entries = entries;
    this.wrapper = wrapper;
  }

  /** The same table, but every endpoint that is added through the result gets the wrapper. */
  public Routes behind(UnaryOperator<Endpoint> wrapper) {
    return new Routes(entries, wrapper);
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

  static boolean isRead(HttpServerRequest request) {
    return request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
  }

  /** Returns the place in {@link #list} of the request's route, or {@link #NONE}. */
  int find(HttpServerRequest request, List<String> path) {
    HttpMethod method = isRead(request) ? HttpMethod.GET : request.method();
    for (int i = 0; i < entries.size(); i++) {
      Route route = entries.get(i).route;
      if (route.method().equals(method) && route.matches(path)) {
        return i;
      }
    }
    return NONE;
  }

  Future<Response> answer(
      int place, HttpServerRequest request, List<String> path, @Nullable Body body) {
    if (place == NONE) {
      return Future.succeededFuture(noRoute(request, path));
    }
    Entry entry = entries.get(place);
    try {
      return entry.endpoint.answer(new Call(request, entry.route, path, body));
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
      String detail = "No route has the path " + ProblemException.quote(pathOf(request)) + ".";
      return Response.problem(Problem.of(404, "unknown_route", detail));
    }
    var problem = Problem.of(405, "method_not_allowed", "This path takes only " + allowed + ".");
    return Response.problem(problem).withHeader("Allow", allowed);
  }

  /** HTTP/2's CONNECT has none. */
  static String pathOf(HttpServerRequest request) {
    return requireNonNullElse(request.path(), "");
  }
}
