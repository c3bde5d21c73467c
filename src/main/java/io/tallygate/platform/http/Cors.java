package io.tallygate.platform.http;

import io.tallygate.config.HttpSettings;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Set;

/**
 * Lets web pages from the configured origins call the API. Only bearer tokens are involved, and no
 * cookies.
 *
 * <p>Vert.x Web's {@code CorsHandler} cannot keep two promises. It rejects every request from an
 * unlisted origin, and not just the preflight, which would break the gateway's own documentation
 * page. And it adds no headers when there is no {@code Origin}, so a CDN could cache a response
 * that no page may read.
 */
final class Cors {
  private static final CharSequence EXPOSED_HEADERS =
      HttpHeaders.createOptimized(
          "Date, ETag, Location, Retry-After, WWW-Authenticate, X-Request-Id");

  /** The * allows an app's tracing headers. Browsers never let it stand for Authorization. */
  private static final String ALLOWED_HEADERS =
      "Authorization, Content-Type, Idempotency-Key, If-None-Match, Prefer, X-Request-Id, *";

  private static final Response PREFLIGHT_OK =
      Response.empty(204)
          .withHeader("Access-Control-Allow-Methods", "GET, HEAD, PUT, POST, PATCH, DELETE")
          .withHeader("Access-Control-Allow-Headers", ALLOWED_HEADERS)
          .withHeader("Access-Control-Max-Age", "86400");

  private final Set<String> origins;
  private final boolean anyOrigin;

  Cors(List<String> origins) {
    this.origins = Set.copyOf(origins);
    this.anyOrigin = origins.contains(HttpSettings.ANY_ORIGIN);
  }

  static boolean isPreflight(HttpServerRequest request) {
    return request.method().equals(HttpMethod.OPTIONS)
        && request.headers().contains(HttpHeaders.ORIGIN)
        && request.headers().contains(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD);
  }

  Response preflight(HttpServerRequest request) {
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (anyOrigin || origins.contains(origin)) {
      return PREFLIGHT_OK;
    }
    String detail = "The origin " + ProblemException.quote(origin) + " is not in http.corsOrigins.";
    return Response.problem(Problem.of(403, "forbidden", detail));
  }

  /** A cacheable response must suit the next caller too, or else say that it varies by origin. */
  void putHeaders(HttpServerRequest request, boolean mayBeCached) {
    if (origins.isEmpty()) {
      return;
    }
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    MultiMap headers = request.response().headers();
    if (anyOrigin && (origin != null || mayBeCached)) {
      allow(HttpSettings.ANY_ORIGIN, headers);
    } else if (origin != null && origins.contains(origin)) {
      allow(origin, headers);
    }
    if (mayBeCached && !anyOrigin) {
      String others = headers.get(HttpHeaders.VARY);
      headers.set(HttpHeaders.VARY, others == null ? "Origin" : others + ", Origin");
    }
  }

  private static void allow(String origin, MultiMap headers) {
    headers.set(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.set(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, EXPOSED_HEADERS);
  }
}
