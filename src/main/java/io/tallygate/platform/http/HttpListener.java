package io.tallygate.platform.http;

import com.google.common.net.HostAndPort;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.tallygate.config.HttpSettings;
import io.tallygate.model.Problem;
import io.vertx.core.Context;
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

/** Serves routes over HTTP/1.1 and HTTP/2 on one event loop, and limits what a client may send. */
public final class HttpListener {
  private static final Logger log = LoggerFactory.getLogger(HttpListener.class);

  /** Fits a feed read of 100 ids of 200 bytes, with every byte percent-encoded. */
  private static final int MAX_LINE_KIB = 64;

  private static final int MAX_HEADERS_KIB = 16;
  private static final int MAX_STREAMS = 100;

  /** Longer than any request may take. */
  static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(8);

  private final Context loop;
  private final HttpServer server;
  private final KeepAliveTerminator keepAlive;

  private HttpListener(Context loop, HttpServer server, KeepAliveTerminator keepAlive) {
    this.loop = loop;
    this.server = server;
    this.keepAlive = keepAlive;
  }

  /**
   * Listens on the calling event loop. Loops that name the same address share its connections.
   *
   * @param name the listener's label in metrics
   */
  public static Future<HttpListener> listen(
      Vertx vertx, String name, HostAndPort address, Routes routes, HttpSettings settings) {
    routes.list().forEach(route -> log.debug("Route on {}: {}", address, route));
    Context loop = vertx.getOrCreateContext();
    var keepAlive = new KeepAliveTerminator();
    var sender = new ResponseSender(settings, keepAlive);
    return vertx
        .createHttpServer(options(settings))
        .exceptionHandler(HttpListener::logFailure)
        .connectionHandler(
            connection -> keepAlive.track(connection.exceptionHandler(HttpListener::logFailure)))
        .requestHandler(new RequestRouter(vertx, name, routes, settings, sender)::handle)
        .invalidRequestHandler(request -> sender.sendAndClose(request, whyInvalid(request)))
        .listen(address.getPort(), address.getHost())
        .map(server -> new HttpListener(loop, server, keepAlive));
  }

  public int port() {
    return server.actualPort();
  }

  /**
   * Serves new connections with this certificate, on every loop that shares the address. Fails, and
   * keeps the old certificate, if the new one cannot be used.
   */
  public Future<?> useCertificate(HttpSettings.Tls tls) {
    return loop.executeBlocking(() -> TlsKeyLoader.loadAndVerify(loop.owner(), tls), false)
        .map(keys -> withTls(new HttpServerOptions(), keys).getSslOptions())
        .compose(server::updateSSLOptions);
  }

  /** Keeps serving, but tells clients to send their next requests over a new connection. */
  public void endKeepAlive() {
    loop.runOnContext(ignored -> keepAlive.end());
  }

  /** Takes no more requests, and finishes those that are under way. */
  public Future<Void> shutdown() {
    return server.shutdown(SHUTDOWN_TIMEOUT);
  }

  /**
   * The idle timeout watches writes alone, and only a finished write restarts it. So this one timer
   * closes clients that stay silent, that trickle their headers or body, and that never read.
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
            .setStrictThreadMode(true)
            .setWriteIdleTimeout((int) settings.idleTimeout().toMillis())
            .setIdleTimeoutUnit(TimeUnit.MILLISECONDS);
    HttpSettings.Tls tls = settings.tls();
    return tls == null ? options : withTls(options, TlsKeyLoader.load(tls));
  }

  private static HttpServerOptions withTls(HttpServerOptions options, PemKeyCertOptions keys) {
    return options.setSsl(true).setUseAlpn(true).setKeyCertOptions(keys);
  }

  private static void logFailure(Throwable cause) {
    log.debug("A connection failed: {}", cause.getClass().getSimpleName());
  }

  private static Problem whyInvalid(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    if (cause instanceof TooLongHttpLineException) {
      return Problem.of(414, "uri_too_long", "The request line is over " + MAX_LINE_KIB + " KiB.");
    }
    if (cause instanceof TooLongHttpHeaderException) {
      return Problem.of(
          431, "headers_too_large", "The headers are over " + MAX_HEADERS_KIB + " KiB.");
    }
    String detail =
        "The request line or a header is not valid HTTP/1.1. Is a space in the URL unencoded?";
    return Problem.of(400, "malformed_http", detail);
  }
}
