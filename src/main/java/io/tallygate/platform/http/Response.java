package io.tallygate.platform.http;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import io.tallygate.model.Problem;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole reply, ready to send. One with no content type has no body. */
public record Response(
    int status, @Nullable CharSequence contentType, Buffer body, Map<String, String> headers) {
  static final String CACHE_CONTROL = "Cache-Control";
  static final String NO_STORE = "no-store";

  private static final CharSequence JSON_TYPE = HttpHeaders.createOptimized("application/json");
  private static final CharSequence PROBLEM_TYPE =
      HttpHeaders.createOptimized("application/problem+json");

  public static Response json(JsonWriter body) {
    return json(200, body);
  }

  public static Response json(JsonText text) {
    return new Response(200, JSON_TYPE, text.toBuffer(), Map.of());
  }

  public static Response json(int status, JsonWriter body) {
    return new Response(status, JSON_TYPE, Buffer.buffer(body.toBytes()), Map.of());
  }

  public static Response text(String contentType, String body) {
    return new Response(200, contentType, Buffer.buffer(body), Map.of());
  }

  /**
   * The entity tag of a body. A reply that is made once can carry it, and is then not hashed again.
   */
  public static String tagOf(byte[] body) {
    return "\"" + Hashing.farmHashFingerprint64().hashBytes(body) + '"';
  }

  /** A reply such as 204 or 304. */
  public static Response empty(int status) {
    return new Response(status, null, Buffer.buffer(0), Map.of());
  }

  public static Response problem(Problem problem) {
    var response =
        new Response(
            problem.status(),
            PROBLEM_TYPE,
            Buffer.buffer(JsonWriter.of(problem).toBytes()),
            Map.of());
    if (problem.status() == 401) {
      return response.withHeader("WWW-Authenticate", "Bearer");
    }
    int wait = problem.retryAfterSeconds();
    return wait > 0 ? response.withHeader("Retry-After", Integer.toString(wait)) : response;
  }

  public Response withHeader(String name, String value) {
    var all = ImmutableMap.<String, String>builder().putAll(headers).put(name, value);
    return new Response(status, contentType, body, all.buildKeepingLast());
  }

  /**
   * Keeps an answer that a fault has marred out of caches, which would make it outlast the fault.
   */
  public Response uncacheable() {
    return withHeader(CACHE_CONTROL, NO_STORE);
  }

  /** Sets the status and the headers, and leaves the body to the caller. */
  HttpServerResponse describeOn(HttpServerResponse out) {
    out.setStatusCode(status).putHeader(HttpHeaders.DATE, DateHeader.now());
    if (contentType != null) {
      out.putHeader(HttpHeaders.CONTENT_TYPE, contentType);
    }
    if (!headers.isEmpty()) {
      out.headers().addAll(headers);
    }
    return out;
  }
}
