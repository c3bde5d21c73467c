package io.tallygate.platform.http;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.tallygate.model.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request that matched a route. Each method throws a {@link ProblemException} for malformed
 * input.
 */
public final class Call {
  private static final String BEARER = "Bearer ";

  private final HttpServerRequest request;
  private final Route route;
  private final List<String> path;
  private final Query query;
  private final @Nullable Body body;
  private @Nullable Object attachment;

  Call(HttpServerRequest request, Route route, List<String> path, @Nullable Body body) {
    this.request = request;
    this.route = route;
    this.path = path;
    this.query = Query.parse(request.query());
    this.body = body;
  }

  /** Returns the decoded segment that the route's pattern calls <code>{name}</code>. */
  public String path(String name) {
    return Decoding.pathSegment(path.get(route.indexOf(name)));
  }

  public Query query() {
    return query;
  }

  /** Returns a header that may be sent at most once, read as UTF-8. */
  public @Nullable String header(CharSequence name) {
    List<String> values = headers(name);
    if (values.size() > 1) {
      throw ProblemException.of(
          400, "invalid_header", "The header " + name + " is sent more than once.");
    }
    return values.isEmpty() ? null : Decoding.headerValue(values.get(0), name);
  }

  /** Returns every line of a header, undecoded. */
  public List<String> headers(CharSequence name) {
    return request.headers().contains(name) ? request.headers().getAll(name) : List.of();
  }

  /** Returns the key or token in {@code Authorization}, or null if there is no such header. */
  public @Nullable String bearer() {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    if (header == null) {
      return null;
    }
    if (!header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw ProblemException.unauthorized(
          "The Authorization header must be 'Bearer' and then a key.");
    }
    return header.substring(BEARER.length()).strip();
  }

  /** Leaves what a wrapper has found out for the endpoint inside it. */
  public Call attach(Object value) {
    attachment = value;
    return this;
  }

  public <T> T attached(Class<T> type) {
    return type.cast(requireNonNull(attachment));
  }

  /** Starts to gather the body, so that {@link #body} can still be called after a wait. */
  public void keepBody() {
    if (body != null) {
      body.read();
    }
  }

  /** Gathers the body without parsing it, and returns its length in bytes. */
  public Future<Integer> readBodyLength() {
    return body == null ? Future.succeededFuture(0) : body.read().map(Buffer::length);
  }

  /** Returns the host and port that the client says it called, if it says so. */
  public @Nullable HostAndPort authority() {
    var named = request.authority();
    if (named == null) {
      return null;
    }
    var host = HostAndPort.fromString(named.host());
    return named.port() < 0 ? host : host.withDefaultPort(named.port());
  }

  /** Returns the IP address at the other end of the connection. */
  String peer() {
    return request.remoteAddress().hostAddress();
  }

  /**
   * Reads the body as a JSON object, which has no fields if there is no body.
   *
   * <p>Call it or {@link #keepBody} before the endpoint returns: bytes that nobody waits for are
   * dropped.
   */
  public Future<Fields> body() {
    return body == null
        ? Future.succeededFuture(Fields.NONE)
        : body.read().map(bytes -> Fields.parse(bytes.getBytes()));
  }
}
