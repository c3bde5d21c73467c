package io.tallygate.clients;

import com.google.common.base.Splitter;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.Base64;

/** One request that reached a {@link FaultyProxy}, and what has become of it. */
final class Exchange {
  private final HttpServerRequest request;
  private final Buffer body;
  private final long receivedNanos = System.nanoTime();
  private int status;

  Exchange(HttpServerRequest request, Buffer body) {
    this.request = request;
    this.body = body;
  }

  /** Whether the request's method and path start with this, where a stream's method is STREAM. */
  boolean matches(String prefix) {
    boolean isStream = "text/event-stream".equals(request.getHeader("Accept"));
    return ((isStream ? "STREAM" : request.method().name()) + " " + request.path())
        .startsWith(prefix);
  }

  /** Sends the request to the gateway. The reply is paused, until it is relayed or dropped. */
  Future<HttpClientResponse> forward(HttpClient gateway) {
    return gateway
        .request(request.method(), request.uri())
        .compose(
            forwarded -> {
              forwarded.headers().setAll(request.headers());
              return forwarded.send(body).map(reply -> reply.pause());
            })
        .onSuccess(reply -> status = reply.statusCode());
  }

  Future<?> relay(HttpClientResponse reply) {
    HttpServerResponse response = request.response().setStatusCode(reply.statusCode());
    response.headers().setAll(reply.headers());
    response.closeHandler(closed -> reply.request().reset());
    return reply.pipe().endOnFailure(false).to(response);
  }

  Future<?> answer(JsonObject fault) {
    status = fault.getInteger("status");
    Object text = fault.getValue("body");
    HttpServerResponse response = request.response().setStatusCode(status);
    response.putHeader("Content-Type", text instanceof String ? "text/html" : "application/json");
    fault
        .getJsonObject("headers", JsonObject.of())
        .forEach(each -> response.putHeader(each.getKey(), each.getValue().toString()));
    return response.end(text.toString());
  }

  Future<?> disconnect() {
    return request.connection().close();
  }

  JsonObject describe(Exchange previous) {
    String authorization = request.getHeader("Authorization");
    return JsonObject.of(
        "status",
        status,
        "open",
        !request.response().ended() && !request.response().closed(),
        "targets",
        request.params().getAll("target").size(),
        "changes",
        matches("POST /v1/changes") ? body.toJsonObject().getJsonArray("changes").size() : 0,
        "tokenOf",
        authorization == null ? null : subjectOf(authorization),
        "millisSinceLast",
        Duration.ofNanos(receivedNanos - previous.receivedNanos).toMillis());
  }

  private static String subjectOf(String token) {
    byte[] claims = Base64.getUrlDecoder().decode(Splitter.on('.').splitToList(token).get(1));
    return Buffer.buffer(claims).toJsonObject().getString("sub");
  }
}
