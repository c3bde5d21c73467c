package io.tallygate.platform.postgres;

import com.google.common.net.HostAndPort;
import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.pgclient.ChannelBinding;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import io.vertx.pgclient.SslNegotiation;
import io.vertx.sqlclient.ClientBuilder;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import io.vertx.sqlclient.SqlConnectOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * One host and the way to connect to it, with the bounds that the client lacks by default. Each new
 * connection uses the CA file as it is at that time.
 */
final class PostgresEndpoint {
  /** Breaks the wait for a frozen server. It is longer than any statement may run. */
  private static final int SILENCE_LIMIT_SECONDS = 25;

  /** Retires an idle connection before the limit on silence would break it. */
  private static final int IDLE_LIMIT_SECONDS = 15;

  private static final int MAX_WAITING = 256;

  private final Vertx vertx;
  private final Supplier<PostgresSettings> latest;
  private final HostAndPort host;
  private final SslMode sslMode;
  private final PostgresSettings settings;

  PostgresEndpoint(
      Vertx vertx,
      PostgresSettings settings,
      Supplier<PostgresSettings> latest,
      HostAndPort host,
      SslMode sslMode) {
    this.vertx = vertx;
    this.settings = settings;
    this.latest = latest;
    this.host = host;
    this.sslMode = sslMode;
  }

  HostAndPort host() {
    return host;
  }

  PostgresSettings settings() {
    return settings;
  }

  /** Whether the settings have changed, as they do when the password is rotated. */
  boolean isOutdated() {
    return !settings.equals(latest.get());
  }

  ClientBuilder<Pool> pool(int size, boolean cacheStatements) {
    Duration timeout = settings.connectTimeout();
    // The wait for a connection includes any login that checks the server first.
    Duration wait = checksThroughJdbc() ? timeout.plus(Jdbc.loginLimit(settings)) : timeout;
    Supplier<Future<SqlConnectOptions>> options =
        () -> vertx.executeBlocking(() -> options(cacheStatements), false);
    return PgBuilder.pool()
        .using(vertx)
        .connectingTo(options)
        .with(
            new PoolOptions()
                .setMaxSize(size)
                .setMaxWaitQueueSize(MAX_WAITING)
                .setConnectionTimeout((int) wait.toSeconds())
                .setIdleTimeout(IDLE_LIMIT_SECONDS))
        .with(
            new NetClientOptions()
                .setConnectTimeout((int) timeout.toMillis())
                .setReadIdleTimeout(SILENCE_LIMIT_SECONDS));
  }

  /** The JVM's check of host names, which Vert.x uses, refuses any with an underscore. */
  private boolean checksThroughJdbc() {
    return settings.tls().requiresChannelBinding()
        || (sslMode == SslMode.VERIFY_FULL && host.getHost().contains("_"));
  }

  /** Blocks. */
  private SqlConnectOptions options(boolean cacheStatements) throws SQLException {
    var options =
        new PgConnectOptions()
            .setHost(host.getHost())
            .setPort(host.getPort())
            .setDatabase(settings.database())
            .setUser(settings.user())
            .setPassword(settings.password().reveal())
            .setSslMode(checksThroughJdbc() ? SslMode.REQUIRE : sslMode)
            .setSslOptions(tls())
            .setSslNegotiation(
                settings.tls().direct() ? SslNegotiation.DIRECT : SslNegotiation.POSTGRES)
            .setChannelBinding(ChannelBinding.of(settings.tls().channelBinding()))
            .addProperty("application_name", settings.applicationName())
            .setCachePreparedStatements(cacheStatements)
            .setPreparedStatementCacheSqlLimit(Integer.MAX_VALUE);
    // The client sends this by default, and PgBouncer refuses it by default.
    options.getProperties().remove("extra_float_digits");
    return settings.options().isEmpty()
        ? options
        : options.addProperty("options", settings.options());
  }

  private ClientSSLOptions tls() throws SQLException {
    var tls = new ClientSSLOptions().setHostnameVerificationAlgorithm("");
    if (checksThroughJdbc()) {
      return tls.setTrustOptions(ChannelBindingVerifier.of(settings, host));
    }
    Path caFile = settings.tls().caFile();
    if (caFile != null) {
      tls.setTrustOptions(new PemTrustOptions().addCertValue(read(caFile)));
    } else if (settings.tls().verifiesCertificate()) {
      tls.setTrustOptions(SystemTrustStore.options());
    } else {
      tls.setTrustAll(true); // as in libpq, the lower modes encrypt and check nobody
    }
    return sslMode == SslMode.VERIFY_FULL ? tls.setHostnameVerificationAlgorithm("HTTPS") : tls;
  }

  /** Given only the path, Vert.x would go on trusting what the file held at first. */
  private static Buffer read(Path caFile) {
    try {
      return Buffer.buffer(Files.readAllBytes(caFile));
    } catch (IOException e) {
      throw new UnavailableException("the sslrootcert file " + caFile + " cannot be read");
    }
  }
}
