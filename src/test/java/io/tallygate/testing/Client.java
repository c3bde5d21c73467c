package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A blocking client of one gateway that sends each request once and never retries.
 *
 * <p>Immutable and safe to share: the {@code with} methods return a changed copy. It acts as a
 * service on targets of the type {@code post} unless told otherwise. A null user is left out.
 */
public final class Client {
  private static final String AUTHORIZATION = "Authorization";
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(30);

  private final HttpTransport api;
  private final HttpTransport admin;
  private final String type;
  private final List<String> query;

  public Client(int port, int adminPort, @Nullable String serviceKey, @Nullable String adminKey) {
    this(transport(port, serviceKey), transport(adminPort, adminKey), "post", List.of());
  }

  private Client(HttpTransport api, HttpTransport admin, String type, List<String> query) {
    this.api = api;
    this.admin = admin;
    this.type = type;
    this.query = query;
  }

  public Client withType(String otherType) {
    return new Client(api, admin, otherType, query);
  }

  /** Adds a query parameter to calls on the public listener, unless the value is null. */
  public Client withQuery(String name, @Nullable Object value) {
    var added = Stream.ofNullable(value).map(given -> name + "=" + encode(given.toString()));
    return new Client(api, admin, type, Stream.concat(query.stream(), added).toList());
  }

  /** Sets a header on both listeners, or removes it for null. */
  public Client withHeader(String name, @Nullable String value) {
    return new Client(with(api, name, value), with(admin, name, value), type, query);
  }

  /** Presents this key or token on both listeners, or no credentials for null. */
  public Client withBearer(@Nullable String credential) {
    return withHeader(AUTHORIZATION, credential == null ? null : "Bearer " + credential);
  }

  /** Sets how long a call waits before it gives up with status 0. */
  public Client withTimeout(Duration timeout) {
    return new Client(with(api, timeout), with(admin, timeout), type, query);
  }

  public Client durable() {
    return withHeader("Prefer", "durable");
  }

  public Reply react(String id, String counter, @Nullable String user) {
    return withQuery("user", user).call("PUT", target(id) + "/reactions/" + counter);
  }

  public Reply unreact(String id, String counter, @Nullable String user) {
    return withQuery("user", user).call("DELETE", target(id) + "/reactions/" + counter);
  }

  public Reply add(String id, String counter, long delta) {
    return call("POST", target(id) + "/counters/" + counter, JsonObject.of("delta", delta));
  }

  public Reply add(String id, String counter, long delta, String key) {
    return withHeader("Idempotency-Key", key).add(id, counter, delta);
  }

  public Reply read(String id) {
    return call("GET", target(id));
  }

  public Reply read(String id, @Nullable String user) {
    return withQuery("user", user).read(id);
  }

  public Reply feed(List<String> ids, @Nullable String user) {
    var parameters = ids.stream().map(id -> "id=" + encode(id)).collect(joining("&"));
    return withQuery("user", user).call("GET", "/v1/targets/" + type + "?" + parameters);
  }

  public Reply changes(List<JsonObject> changes) {
    return call("POST", "/v1/changes", JsonObject.of("changes", new JsonArray(changes)));
  }

  /**
   * Returns a change for a batch, to which the caller puts {@code user}, {@code delta} and so on.
   */
  public JsonObject change(String op, String id, String counter) {
    return JsonObject.of("op", op, "type", type, "id", id, "counter", counter);
  }

  /** Returns the path of a target. */
  public String target(String id) {
    return "/v1/targets/" + type + "/" + encode(id);
  }

  public Reply call(String method, String path) {
    return call(method, path, null);
  }

  /** Calls the public listener. The path is already encoded; the body is bytes, text or JSON. */
  public Reply call(String method, String path, @Nullable Object body) {
    var separator = query.isEmpty() ? "" : path.contains("?") ? "&" : "?";
    return api.send(method, path + separator + String.join("&", query), bytes(body));
  }

  public Reply admin(String method, String path) {
    return admin(method, path, null);
  }

  /** Calls the admin listener. */
  public Reply admin(String method, String path, @Nullable Object body) {
    return admin.send(method, path, bytes(body));
  }

  public Reply status() {
    return admin("GET", "/admin/status");
  }

  public boolean isReady() {
    return admin("GET", "/health/ready").status() == 200;
  }

  /** Waits until every acknowledged write is in PostgreSQL. */
  public void awaitDrained() {
    awaitDrained(DRAIN_TIMEOUT);
  }

  public void awaitDrained(Duration timeout) {
    Waiting.until(
        "the backlog is 0",
        timeout,
        () -> status().body().getValue("backlog") instanceof Number n && n.longValue() == 0);
  }

  /** Percent-encodes an id for a path or a query. */
  public static String encode(String id) {
    return URLEncoder.encode(id, UTF_8).replace("+", "%20");
  }

  private static byte @Nullable [] bytes(@Nullable Object body) {
    if (body instanceof byte[] raw) {
      return raw;
    }
    return body == null ? null : body.toString().getBytes(UTF_8);
  }

  private static HttpTransport transport(int port, @Nullable String key) {
    var headers = key == null ? Map.<String, String>of() : Map.of(AUTHORIZATION, "Bearer " + key);
    return new HttpTransport(port, headers, TIMEOUT);
  }

  private static HttpTransport with(HttpTransport transport, String name, @Nullable String value) {
    var headers = new HashMap<>(transport.headers());
    headers.compute(name, (same, old) -> value);
    return new HttpTransport(transport.port(), Map.copyOf(headers), transport.timeout());
  }

  private static HttpTransport with(HttpTransport transport, Duration timeout) {
    return new HttpTransport(transport.port(), transport.headers(), timeout);
  }
}
