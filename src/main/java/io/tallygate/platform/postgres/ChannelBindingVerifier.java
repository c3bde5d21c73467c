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
 * Enforces {@code channel_binding=require} for the Vert.x client.
 *
 * <p>That client binds the channel if the server offers SCRAM. But it also accepts a server that
 * asks for no password, and gives the password to one that asks for it in clear, which is what an
 * impostor would do. The JDBC driver refuses both. So it logs in first, which proves that the
 * server's certificate belongs to someone who knows the password, and Vert.x then trusts that one
 * certificate. The driver also makes the checks that {@code sslmode} asks for.
 */
record ChannelBindingVerifier(Certificate certificate) implements X509TrustManager {

  /** Blocks. Fails if the binding cannot be made. */
  static TrustOptions of(PostgresSettings settings, HostAndPort host) throws SQLException {
    var source = Jdbc.dataSource(settings, List.of(host), Jdbc.loginLimit(settings));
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
