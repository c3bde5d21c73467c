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
 * Builds pools for one host, with the timeouts and the queue limit that the client lacks by
 * default. The CA file is read again for each new connection, so it can be renewed.
 */
record PostgresPoolFactory(
    Vertx vertx, PostgresSettings settings, HostAndPort host, SslMode sslMode) {
  /** Ends the wait for a frozen server. It is longer than any statement may run. */
  private static final int READ_TIMEOUT_SECONDS = 25;

  /** Closes an idle connection before the read timeout would break it. */
  private static final int IDLE_TIMEOUT_SECONDS = 15;

  private static final int MAX_WAITING = 256;

  ClientBuilder<Pool> pool(int size, boolean cacheStatements) {
    Duration timeout = settings.connectTimeout();
    // The wait for a connection includes the JDBC login, if there is one.
    Duration wait = checksThroughJdbc() ? timeout.plus(Jdbc.loginTimeout(settings)) : timeout;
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
                .setIdleTimeout(IDLE_TIMEOUT_SECONDS))
        .with(
            new NetClientOptions()
                .setConnectTimeout((int) timeout.toMillis())
                .setReadIdleTimeout(READ_TIMEOUT_SECONDS));
  }

  /** JDBC also checks host names with an underscore, because Vert.x's check refuses them. */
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
      tls.setTrustOptions(JvmTrustStore.OPTIONS.get());
    } else {
      tls.setTrustAll(true); // As in libpq, the lower modes encrypt without verifying.
    }
    return sslMode == SslMode.VERIFY_FULL ? tls.setHostnameVerificationAlgorithm("HTTPS") : tls;
  }

  /** If Vert.x were given the path, it would keep trusting the file's first contents. */
  private static Buffer read(Path caFile) {
    try {
      return Buffer.buffer(Files.readAllBytes(caFile));
    } catch (IOException e) {
      throw new UnavailableException("the sslrootcert file " + caFile + " cannot be read");
    }
  }
}
