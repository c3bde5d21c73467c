package io.tallygate.platform.postgres;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Socket;
import java.security.cert.CertificateEncodingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.SslMode;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.ssl.WrappedFactory;

/**
 * Captures the server's certificate during a JDBC login, because the driver does not expose it. The
 * driver creates this class by name and can pass it only a string, hence the static map.
 */
public final class RecordingSslFactory extends WrappedFactory {
  private static final Map<String, AtomicReference<SSLSocket>> LOGINS = new ConcurrentHashMap<>();

  private final String login;

  public RecordingSslFactory(Properties properties) throws SQLException {
    boolean jvmRoots =
        SslMode.of(properties).verifyCertificate()
            && !PGProperty.SSL_ROOT_CERT.isPresent(properties);
    this.factory = jvmRoots ? new DefaultJavaSSLFactory(properties) : new LibPQFactory(properties);
    this.login = requireNonNull(PGProperty.SSL_FACTORY_ARG.getOrDefault(properties));
  }

  /** Logs in and out, and returns the server's encoded certificate. The source must require TLS. */
  @SuppressWarnings("try")
  static byte[] logIn(PGSimpleDataSource source) throws SQLException {
    String login = UUID.randomUUID().toString();
    var socket = new AtomicReference<SSLSocket>();
    source.setSslfactory(RecordingSslFactory.class.getName());
    source.setSslFactoryArg(login);
    LOGINS.put(login, socket);
    try (Connection connection = source.getConnection()) {
      return requireNonNull(socket.get()).getSession().getPeerCertificates()[0].getEncoded();
    } catch (SSLPeerUnverifiedException | CertificateEncodingException e) {
      throw new SQLException("the server showed no certificate", e);
    } finally {
      LOGINS.remove(login);
    }
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    var socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
    AtomicReference<SSLSocket> waiting = LOGINS.get(login);
    if (waiting != null) {
      waiting.set(socket);
    }
    return socket;
  }
}
