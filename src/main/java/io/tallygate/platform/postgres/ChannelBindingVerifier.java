package io.tallygate.platform.postgres;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import io.netty.handler.ssl.util.FingerprintTrustManagerFactory;
import io.tallygate.config.PostgresSettings;
import io.vertx.core.net.TrustOptions;
import java.sql.SQLException;
import java.util.List;

/**
 * Enforces {@code channel_binding=require}, which the Vert.x client does not.
 *
 * <p>That client binds the channel if the server offers SCRAM. But it also accepts a server that
 * asks for no password or for one in clear text, as an impostor would. The JDBC driver refuses
 * both, so we log in with it first. That proves that the certificate's owner knows the password,
 * and makes the checks of {@code sslmode}. Vert.x then trusts only that certificate.
 */
final class ChannelBindingVerifier {
  private ChannelBindingVerifier() {}

  /** Logs in through JDBC, and blocks. Fails if the channel cannot be bound. */
  static TrustOptions of(PostgresSettings settings, HostAndPort host) throws SQLException {
    var source = Jdbc.dataSource(settings, List.of(host), Jdbc.loginTimeout(settings));
    String fingerprint = Hashing.sha256().hashBytes(RecordingSslFactory.logIn(source)).toString();
    return TrustOptions.wrap(
        FingerprintTrustManagerFactory.builder("SHA-256").fingerprints(fingerprint).build());
  }
}
