package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import com.nimbusds.jose.jwk.JWKSet;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An identity provider's JWKS endpoint, on loopback. It answers 500 until it has keys to publish.
 */
public final class JwksServer implements AutoCloseable {
  private final HttpServer server;
  private final AtomicInteger fetches = new AtomicInteger();
  private volatile @Nullable String keys;
  private volatile boolean silent;

  public JwksServer() {
    try {
      server =
          HttpServer.create(new InetSocketAddress(InetAddresses.forString(Loopback.HOST), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  public JwksServer publish(TokenSigner... signers) {
    keys = new JWKSet(Stream.of(signers).map(TokenSigner::key).toList()).toString();
    return this;
  }

  /** Answers 500 from now on. */
  public void fail() {
    keys = null;
  }

  /** Takes requests, and never answers them. */
  public void hang() {
    silent = true;
  }

  public int fetches() {
    return fetches.get();
  }

  public String url() {
    return "http://" + Loopback.HOST + ":" + server.getAddress().getPort() + "/keys@provider";
  }

  private void answer(HttpExchange exchange) throws IOException {
    var published = keys;
    fetches.incrementAndGet();
    if (!silent) {
      exchange.sendResponseHeaders(published == null ? 500 : 200, 0);
      exchange.getResponseBody().write((published == null ? "broken" : published).getBytes(UTF_8));
      exchange.close();
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
