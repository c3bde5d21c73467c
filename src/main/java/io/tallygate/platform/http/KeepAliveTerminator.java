package io.tallygate.platform.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Asks clients to stop reusing their connections, once a listener is about to close. A client that
 * learns it only from the close may already have sent its next request. Confined to one event loop.
 */
final class KeepAliveTerminator {

  private final Set<HttpConnection> http2WithoutGoAway = new HashSet<>();
  private boolean ended;

  void track(HttpConnection connection) {
    if (connection.protocolVersion() == HttpVersion.HTTP_2) {
      http2WithoutGoAway.add(connection);
      connection.closeHandler(closed -> http2WithoutGoAway.remove(connection));
    }
  }

  /** HTTP/2 clients are told at once. HTTP/1 clients can be told only in their next response. */
  void end() {
    ended = true;
    List.copyOf(http2WithoutGoAway).forEach(this::goAway);
  }

  /** A connection that was opened after {@link #end} still gets its first request answered. */
  void beforeReply(HttpServerRequest request) {
    if (!ended) {
      return;
    }
    if (request.version() == HttpVersion.HTTP_2) {
      goAway(request.connection());
    } else {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      request.connection().shutdown(HttpListener.SHUTDOWN_TIMEOUT);
    }
  }

  /** Names the highest possible stream, so that requests already on their way are still served. */
  @SuppressWarnings("deprecation") // shutdown() would refuse those requests.
  private void goAway(HttpConnection connection) {
    if (http2WithoutGoAway.remove(connection)) {
      connection.goAway(0, Integer.MAX_VALUE);
    }
  }
}
