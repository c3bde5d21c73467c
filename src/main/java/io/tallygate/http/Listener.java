package io.tallygate.http;

import com.google.common.net.HostAndPort;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.tallygate.model.Problem;
import io.tallygate.settings.HttpSettings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a table of routes over HTTP/1.1 and HTTP/2, with bounds on what a client may send. */
public final class Listener {
  private static final Logger log = LoggerFactory.getLogger(Listener.class);

  /** Fits a feed read of 100 ids of 200 bytes, with every byte percent-encoded. */
  private static final int MAX_LINE_KIB = 64;

  private static final int MAX_HEADERS_KIB = 16;

  private static final int MAX_STREAMS = 100;

  private Listener() {}

  /**
   * Listens on the calling event loop. Loops that name the same address share its connections.
   *
   * @param name labels its metrics
   */
  public static Future<HttpServer> listen(
      Vertx vertx, String name, HostAndPort address, Routes routes, HttpSettings settings) {
    routes.list().forEach(route -> log.debug("Route on {}: {}", address, route));
    return vertx
        .createHttpServer(options(settings))
        .exceptionHandler(Listener::noteLostClient)
        .connectionHandler(connection -> connection.exceptionHandler(Listener::noteLostClient))
        .requestHandler(new Responder(name, routes, settings)::serve)
        .invalidRequestHandler(Listener::refuse)
        .listen(address.getPort(), address.getHost());
  }

  /**
   * Only a finished write restarts the idle clock. So one timer for each connection ends those that
   * are silent, those that trickle headers or a body, and those that never read.
   */
  private static HttpServerOptions options(HttpSettings settings) {
    var http2 =
        new Http2Settings()
            .setMaxConcurrentStreams(MAX_STREAMS)
            .setMaxHeaderListSize((MAX_LINE_KIB + MAX_HEADERS_KIB) * 1024);
    var options =
        new HttpServerOptions()
            .setMaxInitialLineLength(MAX_LINE_KIB * 1024)
            .setMaxHeaderSize(MAX_HEADERS_KIB * 1024)
            .setInitialSettings(http2)
            .setWriteIdleTimeout((int) settings.idleTimeout().toMillis())
            .setIdleTimeoutUnit(TimeUnit.MILLISECONDS);
    HttpSettings.Tls tls = settings.tls();
    return tls == null
        ? options
        : options.setSsl(true).setUseAlpn(true).setKeyCertOptions(pem(tls));
  }

  private static PemKeyCertOptions pem(HttpSettings.Tls tls) {
    return new PemKeyCertOptions()
        .setCertValue(Buffer.buffer(tls.certificates()))
        .setKeyValue(Buffer.buffer(tls.key().reveal()));
  }

  private static void noteLostClient(Throwable cause) {
    log.debug("A connection failed: {}", cause.getClass().getSimpleName());
  }

  private static void refuse(HttpServerRequest request) {
    Problem problem = problemOf(request.decoderResult().cause());
    var response = Response.problem(problem).withHeader("Connection", "close");
    response
        .describeOn(request.response())
        .putHeader(RequestIds.HEADER, RequestIds.of(request))
        .end(response.body())
        .onComplete(sent -> request.connection().close());
  }

  private static Problem problemOf(Throwable cause) {
    if (cause instanceof TooLongHttpLineException) {
      return Problem.of(414, "uri_too_long", "The request line is over " + MAX_LINE_KIB + " KiB.");
    }
    if (cause instanceof TooLongHttpHeaderException) {
      return Problem.of(
          431, "headers_too_large", "The headers are over " + MAX_HEADERS_KIB + " KiB.");
    }
    return Problem.of(
        400,
        "malformed_http",
        "The request line or a header is not valid HTTP/1.1. Is a space in the URL unencoded?");
  }
}
