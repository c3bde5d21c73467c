package io.tallygate.platform.postgres;

import com.google.common.net.HostAndPort;
import io.tallygate.config.PostgresSettings;
import io.vertx.core.net.TrustOptions;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.List;
import javax.net.ssl.X509TrustManager;

/**
 * Enforces {@code channel_binding=require}, which the Vert.x client does not.
 *
 * <p>That client binds the channel if the server offers SCRAM. But it also accepts a server that
 * asks for no password or for one in clear text, as an impostor would. The JDBC driver refuses
 * both, so we log in with it first. That proves that the certificate's owner knows the password,
 * and makes the checks of {@code sslmode}. Vert.x then trusts only that certificate.
 */
record ChannelBindingVerifier(Certificate certificate) implements X509TrustManager {
  /** Logs in through JDBC, and blocks. Fails if the channel cannot be bound. */
  static TrustOptions of(PostgresSettings settings, HostAndPort host) throws SQLException {
    var source = Jdbc.dataSource(settings, List.of(host), Jdbc.loginTimeout(settings));
    return TrustOptions.wrap(new ChannelBindingVerifier(RecordingSslFactory.logIn(source)));
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    if (!chain[0].equals(certificate)) {
      throw new CertificateException("the certificate is not the one that was just checked");
    }
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("only a server is trusted");
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
