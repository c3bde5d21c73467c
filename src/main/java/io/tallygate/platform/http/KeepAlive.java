package io.tallygate.platform.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Asks clients to stop reusing their connections, once a listener is about to close. A client that
 * learns it only from the close may already have sent its next request. Confined to one event loop.
 */
final class KeepAlive {
  /** How long the last reply on a connection may take to leave. */
  private static final Duration LAST_REPLY_LIMIT = Duration.ofSeconds(8);

  private final Set<HttpConnection> http2WithoutGoAway = new HashSet<>();
  private boolean ended;

  void track(HttpConnection connection) {
    if (connection.protocolVersion() == HttpVersion.HTTP_2) {
      http2WithoutGoAway.add(connection);
      connection.closeHandler(closed -> http2WithoutGoAway.remove(connection));
    }
  }

  /** HTTP/1 can say so only in a reply, so its idle connections stay as they are. */
  void end() {
    ended = true;
    List.copyOf(http2WithoutGoAway).forEach(this::goAway);
  }

  /** A connection that is opened after the end is still good for its first reply. */
  void beforeReply(HttpServerRequest request) {
    if (!ended) {
      return;
    }
    if (request.version() == HttpVersion.HTTP_2) {
      goAway(request.connection());
    } else {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      request.connection().shutdown(LAST_REPLY_LIMIT);
    }
  }

  /** Names the highest stream there can be, so that requests on their way are still served. */
  @SuppressWarnings("deprecation") // shutdown() would refuse those requests.
  private void goAway(HttpConnection connection) {
    if (http2WithoutGoAway.remove(connection)) {
      connection.goAway(0, Integer.MAX_VALUE);
    }
  }
}
