package io.tallygate.platform.http;

import com.google.common.net.HostAndPort;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.tallygate.config.HttpSettings;
import io.tallygate.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.time.Duration;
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

  private final Vertx vertx;
  private final HttpServer server;
  private final KeepAlive keepAlive;

  private Listener(Vertx vertx, HttpServer server, KeepAlive keepAlive) {
    this.vertx = vertx;
    this.server = server;
    this.keepAlive = keepAlive;
  }

  /**
   * Listens on the calling event loop. Loops that name the same address share its connections.
   *
   * @param name labels its metrics
   */
  public static Future<Listener> listen(
      Vertx vertx, String name, HostAndPort address, Routes routes, HttpSettings settings) {
    routes.list().forEach(route -> log.debug("Route on {}: {}", address, route));
    var keepAlive = new KeepAlive();
    return vertx
        .createHttpServer(options(settings))
        .exceptionHandler(Listener::noteLostClient)
        .connectionHandler(
            connection -> keepAlive.track(connection.exceptionHandler(Listener::noteLostClient)))
        .requestHandler(new Responder(name, routes, settings, keepAlive)::serve)
        .invalidRequestHandler(Listener::refuse)
        .listen(address.getPort(), address.getHost())
        .map(server -> new Listener(vertx, server, keepAlive));
  }

  public int port() {
    return server.actualPort();
  }

  /**
   * Serves new connections with this certificate, on every loop that shares the address. Fails, and
   * keeps the old one, if the files cannot be used.
   */
  public Future<Void> useCertificate(HttpSettings.Tls tls) {
    return vertx
        .executeBlocking(() -> TlsKeys.checked(vertx, tls), false)
        .compose(
            keys -> server.updateSSLOptions(secured(new HttpServerOptions(), keys).getSslOptions()))
        .mapEmpty();
  }

  /** Serves on, but tells clients to connect anew. Must be called on the listener's event loop. */
  public void endKeepAlive() {
    keepAlive.end();
  }

  /** Takes no more requests, and finishes those that it has within the limit. */
  public Future<Void> shutdown(Duration limit) {
    return server.shutdown(limit);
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
    return tls == null ? options : secured(options, TlsKeys.options(tls));
  }

  private static HttpServerOptions secured(HttpServerOptions options, PemKeyCertOptions keys) {
    return options.setSsl(true).setUseAlpn(true).setKeyCertOptions(keys);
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
