package io.tallygate.platform.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.common.collect.ImmutableMap;
import io.tallygate.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP response, ready to send. One with no content type has no body.
 *
 * @param rest what follows the body, if the response is streamed
 */
public record Response(
    int status,
    @Nullable CharSequence contentType,
    Buffer body,
    Map<String, String> headers,
    @Nullable Chunks rest) {

  /** The source of a streamed body. It is asked again only once the client has taken a chunk. */
  @FunctionalInterface
  public interface Chunks {
    /** Returns an empty buffer at the end. */
    Future<Buffer> next();

    /** Is called when nothing more will be asked for, and may be called again. */
    default void close() {}
  }

  public static final String EVENT_STREAM = "text/event-stream";

  private static final CharSequence JSON_TYPE = HttpHeaders.createOptimized("application/json");
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .registerModule(
              new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance));

  /** Writes a record or a map as JSON. A record's fields keep their order, and nulls are shown. */
  public static Response json(Object body) {
    return jsonBytes(Buffer.buffer(toJson(body)));
  }

  static Response jsonBytes(Buffer body) {
    return new Response(200, JSON_TYPE, body, Map.of(), null);
  }

  public static Response text(String contentType, String body) {
    return new Response(200, contentType, Buffer.buffer(body), Map.of(), null);
  }

  /** Waits for the first chunk, so that a source which fails at once gives a problem. */
  public static Future<Response> stream(String contentType, Chunks chunks) {
    return chunks
        .next()
        .onFailure(cause -> chunks.close())
        .map(first -> new Response(200, contentType, first, Map.of(), chunks).uncacheable());
  }

  /** Returns a response such as 204 or 304. */
  public static Response empty(int status) {
    return new Response(status, null, Buffer.buffer(0), Map.of(), null);
  }

  public static Response problem(Problem problem) {
    Buffer body = Buffer.buffer(toJson(ProblemJson.of(problem)));
    var response = new Response(problem.status(), "application/problem+json", body, Map.of(), null);
    if (problem.status() == 401) {
      return response.withHeader("WWW-Authenticate", "Bearer");
    }
    int wait = problem.retryAfterSeconds();
    return wait > 0 ? response.withHeader("Retry-After", Integer.toString(wait)) : response;
  }

  public static byte[] toJson(Object value) {
    try {
      return JSON.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Response withStatus(int status) {
    return new Response(status, contentType, body, headers, rest);
  }

  public Response withHeader(String name, String value) {
    var all = ImmutableMap.<String, String>builder().putAll(headers).put(name, value);
    return new Response(status, contentType, body, all.buildKeepingLast(), rest);
  }

  /** Keeps the response out of caches, where a degraded answer would outlast its cause. */
  public Response uncacheable() {
    return withHeader("Cache-Control", "no-store");
  }
}
