package io.tallygate.platform.http;

import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The routes of one listener. In a pattern, a segment such as <code>{id}</code> matches any one
 * segment. Routes are tried in the order in which they were added, so add the busiest first.
 */
public final class Routes {
  record Route(HttpMethod method, String pattern, Pattern regex, Endpoint endpoint) {
    List<HttpMethod> methods() {
      return method.equals(HttpMethod.GET) ? List.of(method, HttpMethod.HEAD) : List.of(method);
    }

    /** Returns the name of the parameter in each segment, or "" for a literal segment. */
    List<String> parameterNames() {
      return Stream.of(pattern.split("/"))
          .map(segment -> segment.startsWith("{") ? segment.replaceAll("[{}]", "") : "")
          .toList();
    }

    /** The route's name in metrics and in the log. */
    @Override
    public String toString() {
      return method + " " + pattern;
    }
  }

  private final List<Route> routes;
  private final UnaryOperator<Endpoint> guard;

  public Routes() {
    this(new ArrayList<>(), UnaryOperator.identity());
  }

  private Routes(List<Route> routes, UnaryOperator<Endpoint> guard) {
    this.routes = routes;
    this.guard = guard;
  }

  /** Returns a view of these routes, which wraps the guard around each endpoint added to it. */
  public Routes behind(UnaryOperator<Endpoint> guard) {
    return new Routes(routes, guard);
  }

  /** Adds a route that answers both GET and HEAD. */
  public Routes get(String pattern, Endpoint endpoint) {
    return add(HttpMethod.GET, pattern, endpoint);
  }

  public Routes put(String pattern, Endpoint endpoint) {
    return add(HttpMethod.PUT, pattern, endpoint);
  }

  public Routes post(String pattern, Endpoint endpoint) {
    return add(HttpMethod.POST, pattern, endpoint);
  }

  public Routes patch(String pattern, Endpoint endpoint) {
    return add(HttpMethod.PATCH, pattern, endpoint);
  }

  public Routes delete(String pattern, Endpoint endpoint) {
    return add(HttpMethod.DELETE, pattern, endpoint);
  }

  List<Route> list() {
    return routes;
  }

  private Routes add(HttpMethod method, String pattern, Endpoint endpoint) {
    var regex = Pattern.compile(pattern.replace(".", "\\.").replaceAll("\\{\\w+}", "[^/]*"));
    routes.add(new Route(method, pattern, regex, guard.apply(endpoint)));
    return this;
  }
}
