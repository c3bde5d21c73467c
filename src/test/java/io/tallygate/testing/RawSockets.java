package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.net.InetAddresses;
import io.tallygate.app.dev.Loopback;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Raw connections to a listener on loopback, for what an HTTP client would not send or show. */
public final class RawSockets {
  /** What a client of HTTP/2 starts with: the preface, and its empty settings. */
  public static final String HTTP2_START = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(4, 0, 0, "");

  private static final int TIMEOUT_MILLIS = 20_000;

  private RawSockets() {}

  public static Socket open(SocketFactory factory, int port) throws IOException {
    var socket = factory.createSocket(InetAddresses.forString(Loopback.HOST), port);
    socket.setSoTimeout(TIMEOUT_MILLIS);
    socket.setTcpNoDelay(true);
    return socket;
  }

  /** Each character is one byte. */
  public static void write(Socket socket, String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  /** Makes an anonymous read on a new connection, and returns the whole reply. */
  public static String get(SocketFactory factory, int port, String uri) throws IOException {
    try (var socket = open(factory, port)) {
      write(socket, "GET " + uri + " HTTP/1.1\r\nConnection: close\r\n\r\n");
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  /** Returns an HTTP/2 frame. */
  public static String frame(int type, int flags, int stream, String payload) {
    var head =
        ByteBuffer.allocate(9)
            .putInt(payload.length() << 8 | type)
            .put((byte) flags)
            .putInt(stream);
    return new String(head.array(), ISO_8859_1) + payload;
  }

  /** Makes TLS connections that trust this certificate alone. */
  public static SocketFactory trusting(Certificate certificate) {
    try (var pem = Files.newInputStream(certificate.file())) {
      var store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      store.setCertificateEntry(
          "trusted", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      var context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot trust the certificate", e);
    }
  }
}
