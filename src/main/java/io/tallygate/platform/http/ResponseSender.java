package io.tallygate.platform.http;

import io.netty.handler.codec.DateFormatter;
import io.tallygate.config.HttpSettings;
import io.tallygate.model.Problem;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Writes responses, with the headers that all of them carry. Confined to one event loop. */
final class ResponseSender {
  private static final CharSequence REQUEST_ID = HttpHeaders.createOptimized("x-request-id");
  private static final CharSequence PRIVATE = HttpHeaders.createOptimized("private, no-store");
  private static final Pattern LOGGABLE_ID = Pattern.compile("[!-~]{1,128}");
  private static final int HTTP2_INTERNAL_ERROR = 2;
  private static final int CHUNK_BYTES = 32 * 1024;

  private final Cors cors;
  private final PublicCaching caching;
  private final KeepAliveTerminator keepAlive;
  private long dateSecond;
  private CharSequence date = "";

  ResponseSender(HttpSettings settings, KeepAliveTerminator keepAlive) {
    this.cors = new Cors(settings.corsOrigins());
    this.caching = new PublicCaching(settings.publicMaxAge());
    this.keepAlive = keepAlive;
  }

  /** Returns the caller's own id if it is fit for a log line, or else a random one. */
  static String requestId(HttpServerRequest request) {
    String given = request.getHeader(REQUEST_ID);
    return given != null && LOGGABLE_ID.matcher(given).matches()
        ? given
        : HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  void send(ApiRequest request, Response answer) {
    HttpServerRequest http = request.http;
    boolean anonymous = !http.headers().contains(HttpHeaders.AUTHORIZATION);
    Response response = anonymous ? caching.apply(http, answer) : answer;
    request.finish(response.status());
    Response.Chunks rest = response.rest();
    if (rest != null) {
      closeAtEnd(http, rest);
    }
    if (http.response().closed()) {
      return;
    }
    HttpServerResponse out = putHeaders(http.response(), request.id, response);
    if (!anonymous) {
      out.putHeader(HttpHeaders.CACHE_CONTROL, PRIVATE);
    }
    cors.putHeaders(http, anonymous);
    keepAlive.beforeReply(http);
    if (response.contentType() == null) {
      out.end();
    } else if (http.method().equals(HttpMethod.HEAD)) {
      (rest == null ? withLength(out, response.body()) : out).end();
    } else if (rest != null) {
      stream(out.setChunked(true), response.body(), rest);
    } else if (response.body().length() > CHUNK_BYTES) {
      writeInChunks(withLength(out, response.body()), response.body());
    } else {
      out.end(response.body());
    }
  }

  /** Answers a request that could not be parsed. What follows it cannot be parsed either. */
  void sendAndClose(HttpServerRequest request, Problem problem) {
    var response = Response.problem(problem).withHeader("Connection", "close");
    putHeaders(request.response(), requestId(request), response)
        .end(response.body())
        .onComplete(sent -> request.connection().close());
  }

  private HttpServerResponse putHeaders(HttpServerResponse out, String id, Response response) {
    out.setStatusCode(response.status()).putHeader(HttpHeaders.DATE, date());
    if (response.contentType() != null) {
      out.putHeader(HttpHeaders.CONTENT_TYPE, response.contentType());
    }
    response.headers().forEach(out::putHeader);
    return out.putHeader(REQUEST_ID, id);
  }

  private static HttpServerResponse withLength(HttpServerResponse out, Buffer body) {
    return out.putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(body.length()));
  }

  /**
   * Netty copies what it is given, and holds the copy until the client has taken it. A large body
   * goes out a chunk at a time, so that slow clients cannot each hold a copy of a large file.
   */
  private static void writeInChunks(HttpServerResponse out, Buffer body) {
    if (body.length() <= CHUNK_BYTES) {
      out.end(body);
    } else {
      out.write(body.slice(0, CHUNK_BYTES))
          .onSuccess(written -> writeInChunks(out, body.slice(CHUNK_BYTES, body.length())));
    }
  }

  private static void closeAtEnd(HttpServerRequest request, Response.Chunks rest) {
    if (request.response().closed()) {
      rest.close();
    } else {
      request.response().endHandler(ended -> rest.close()).closeHandler(left -> rest.close());
    }
  }

  /** A failure resets the stream, so that the client cannot take a part for the whole. */
  private static void stream(HttpServerResponse out, Buffer chunk, Response.Chunks rest) {
    if (chunk.length() == 0) {
      out.end();
    } else {
      out.write(chunk)
          .compose(written -> rest.next())
          .onComplete(
              next -> stream(out, next, rest),
              failure -> {
                rest.close();
                out.reset(HTTP2_INTERNAL_ERROR);
              });
    }
  }

  /** Clients correct their clocks by this header. It is formatted only once a second. */
  private CharSequence date() {
    long second = System.currentTimeMillis() / 1000;
    if (second != dateSecond) {
      dateSecond = second;
      var now = Date.from(Instant.ofEpochSecond(second));
      date = HttpHeaders.createOptimized(DateFormatter.format(now));
    }
    return date;
  }
}
