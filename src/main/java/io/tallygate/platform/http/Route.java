package io.tallygate.platform.http;

import io.vertx.core.http.HttpMethod;
import java.util.Arrays;
import java.util.List;

/** A method and a path pattern, in which a segment such as <code>{id}</code> matches any one. */
public final class Route {

  private final HttpMethod method;
  private final String pattern;
  private final List<String> segments;

  /** The name of the parameter at each segment, which is empty where the segment is literal. */
  private final List<String> parameters;

  Route(HttpMethod method, String pattern) {
    this.method = method;
    this.pattern = pattern;
    this.segments = split(pattern);
    this.parameters = segments.stream().map(Route::parameterName).toList();
  }

  public HttpMethod method() {
    return method;
  }

  public String pattern() {
    return pattern;
  }

  /** Splits before decoding, so that an encoded slash stays inside its segment. */
  static List<String> split(String path) {
    return Arrays.asList(path.split("/", -1));
  }

  boolean matches(List<String> path) {
    if (path.size() != segments.size()) {
      return false;
    }
    for (int i = 0; i < segments.size(); i++) {
      if (parameters.get(i).isEmpty() && !segments.get(i).equals(path.get(i))) {
        return false;
      }
    }
    return true;
  }

  int indexOf(String parameter) {
    return parameters.indexOf(parameter);
  }

  private static String parameterName(String segment) {
    return segment.startsWith("{") ? segment.substring(1, segment.length() - 1) : "";
  }

  @Override
  public String toString() {
    return method + " " + pattern;
  }
}
