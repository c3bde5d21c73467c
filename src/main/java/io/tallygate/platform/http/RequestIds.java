package io.tallygate.platform.http;

import com.google.common.base.CharMatcher;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Names a request in its reply and in the log. An id is no secret, and needs no strong random. */
final class RequestIds {
  static final CharSequence HEADER = HttpHeaders.createOptimized("x-request-id");

  private static final int MAX_CHARS = 128;
  private static final CharMatcher VISIBLE = CharMatcher.inRange('!', '~');

  private RequestIds() {}

  /** Returns the caller's own id if it is fit for a log line, or else a new one. */
  static String of(HttpServerRequest request) {
    String given = request.getHeader(HEADER);
    return given != null
            && !given.isEmpty()
            && given.length() <= MAX_CHARS
            && VISIBLE.matchesAllOf(given)
        ? given
        : HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
