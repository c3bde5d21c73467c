package io.tallygate.platform.http;

import static io.tallygate.model.ProblemException.badRequest;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.metrics.RouteMeter;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request, as an {@link Endpoint} sees it. Its methods throw a {@link ProblemException} for
 * malformed input, so an endpoint needs no error handling of its own.
 */
public final class ApiRequest {
  private static final String BEARER = "Bearer ";

  private record NoFields() {}

  final HttpServerRequest http;
  final String id;
  private final long startNanos = System.nanoTime();
  private final List<String> parameterNames;
  private final String[] pathSegments;
  private final QueryParams query;
  private final RouteMeter routeMeter;
  private final @Nullable HeaderMemoryMeter headerMeter;
  private final @Nullable BodyReader body;
  private @Nullable Object attachment;

  ApiRequest(
      HttpServerRequest http,
      List<String> parameterNames,
      RouteMeter routeMeter,
      Duration bodyTimeout) {
    this.http = http;
    this.id = ResponseSender.requestId(http);
    this.parameterNames = parameterNames;
    // The path is split before it is decoded, so that an encoded slash stays inside its segment.
    this.pathSegments = Strings.nullToEmpty(http.path()).split("/", -1);
    this.query = new QueryParams(http.query());
    this.routeMeter = routeMeter;
    this.headerMeter = HeaderMemoryMeter.of(http.connection());
    this.body =
        BodyReader.mayHaveBody(http) ? new BodyReader(http, bodyTimeout, headerMeter) : null;
    if (headerMeter != null) {
      headerMeter.requestBegan(http);
    }
  }

  /** The method and the pattern of its route, which name no caller, user or target. */
  public String route() {
    return routeMeter.route();
  }

  /** The value of {@code X-Request-Id}. */
  public String id() {
    return id;
  }

  public boolean isRead() {
    return http.method().equals(HttpMethod.GET) || http.method().equals(HttpMethod.HEAD);
  }

  public boolean hasInPath(String name) {
    return parameterNames.contains(name);
  }

  /** Returns the decoded segment that the route's pattern calls <code>{name}</code>. */
  public String path(String name) {
    return StrictDecoder.pathSegment(pathSegments[parameterNames.indexOf(name)]);
  }

  /** Returns a segment of the path that must be a valid id. */
  public String pathId(String name) {
    return Ids.check(name, path(name));
  }

  public QueryParams query() {
    return query;
  }

  /** Returns a header that may be sent at most once, read as UTF-8. */
  public @Nullable String header(CharSequence name) {
    List<String> values = headers(name);
    if (values.size() > 1) {
      throw badRequest("invalid_header", "The header " + name + " is sent more than once.");
    }
    return values.isEmpty() ? null : StrictDecoder.utf8(values.get(0), "The header " + name);
  }

  /** Returns every line of a header, undecoded. */
  public List<String> headers(CharSequence name) {
    return http.headers().contains(name) ? http.headers().getAll(name) : List.of();
  }

  /**
   * Whether {@code Accept} names this media type itself, and does not name JSON before it. A
   * generated client may list every type that a route has, and can read only JSON.
   */
  public boolean prefersToJson(String mediaType) {
    String accept = http.getHeader(HttpHeaders.ACCEPT);
    if (accept == null) {
      return false;
    }
    String types = Ascii.toLowerCase(accept);
    int place = types.indexOf(mediaType);
    return place >= 0 && types.lastIndexOf("application/json", place) < 0;
  }

  /** Returns the key or token in {@code Authorization}, or null if there is no such header. */
  public @Nullable String bearer() {
    String header = http.getHeader(HttpHeaders.AUTHORIZATION);
    if (header != null && !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw ProblemException.unauthorized(
          "The Authorization header must be 'Bearer' and then a key.");
    }
    return header == null ? null : header.substring(BEARER.length()).strip();
  }

  /** Returns the host and port that the client says it called, if it says so. */
  public @Nullable HostAndPort authority() {
    var authority = http.authority();
    return authority == null ? null : HostAndPort.fromString(authority.toString());
  }

  /** An estimate of the memory that its URL and headers hold until the response ends. */
  public long headerBytes() {
    return headerMeter == null ? 0 : headerMeter.bytesHeldBy(http);
  }

  /**
   * Takes bytes out of the budget for headers, which closes the longest silent connections when it
   * is full. It is for a lasting response that has a budget of its own. Returns what undoes it.
   */
  public Runnable exemptFromHeaderBudget(long bytes) {
    HeaderMemoryMeter meter = headerMeter;
    if (meter == null) {
      return () -> {};
    }
    meter.exempt(bytes);
    return () -> meter.exempt(-bytes);
  }

  /** Lets a guard pass what it has found out, such as the caller, to the endpoint behind it. */
  public ApiRequest attach(Object value) {
    attachment = value;
    return this;
  }

  public <T> T attached(Class<T> type) {
    return type.cast(requireNonNull(attachment));
  }

  /**
   * Reads the body. The first call must come before the endpoint waits for anything else, because
   * Vert.x drops the bytes that arrive while nobody is reading.
   */
  public Future<Buffer> body() {
    return body == null ? succeededFuture(Buffer.buffer(0)) : body.read();
  }

  /** Reads the body into a record, by the rules of {@link JsonBodyParser}. */
  public <T extends Record> Future<T> body(Class<T> type) {
    return body().map(bytes -> JsonBodyParser.bind(JsonBodyParser.parse(bytes), type, "The body"));
  }

  /** As {@link #body(Class)}, but skips Jackson if there is no body. This suits a busy route. */
  public <T extends Record> Future<T> body(Class<T> type, T ifAbsent) {
    return body == null ? succeededFuture(ifAbsent) : body(type);
  }

  /** Fails if the request has a body with any field in it. */
  public Future<?> expectNoBody() {
    return body(NoFields.class, new NoFields());
  }

  /** Frees the body and records the metrics. Must be called before the response is written. */
  void finish(int status) {
    if (body != null) {
      body.discardRest();
    }
    if (headerMeter != null) {
      headerMeter.requestAnswered();
    }
    routeMeter.record(status, startNanos);
  }
}
