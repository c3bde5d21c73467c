package io.tallygate.postgres;

import com.google.common.net.HostAndPort;
import io.tallygate.settings.PostgresSettings;
import io.tallygate.support.Unavailable;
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
 * connection uses the password and the CA file as they are at that time.
 */
final class Endpoint {
  /** Breaks the wait for a frozen server. It is longer than any statement may run. */
  private static final int SILENCE_LIMIT_SECONDS = 25;

  /** Retires an idle connection before the limit on silence would break it. */
  private static final int IDLE_LIMIT_SECONDS = 15;

  private static final int MAX_WAITING = 256;

  private final Vertx vertx;
  private final Supplier<PostgresSettings> latest;
  private final HostAndPort host;
  private final SslMode sslMode;
  private volatile PostgresSettings settings;

  Endpoint(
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

  /** Only the password follows the latest settings, so that one pool never spans two databases. */
  PostgresSettings settings() {
    PostgresSettings now = latest.get();
    if (settings.equalsIgnoringPassword(now)) {
      settings = now;
    }
    return settings;
  }

  /** Whether the settings have changed in more than the password. */
  boolean isOutdated() {
    return !settings.equalsIgnoringPassword(latest.get());
  }

  ClientBuilder<Pool> pool(int size, boolean cacheStatements) {
    Duration timeout = settings.connectTimeout();
    // The wait for a connection includes any login that checks the server first.
    Duration wait = checksThroughJdbc() ? timeout.plus(Jdbc.loginLimit(settings)) : timeout;
    Supplier<Future<SqlConnectOptions>> options =
        () -> vertx.executeBlocking(() -> options(settings(), cacheStatements), false);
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
  private SqlConnectOptions options(PostgresSettings now, boolean cacheStatements)
      throws SQLException {
    var options =
        new PgConnectOptions()
            .setHost(host.getHost())
            .setPort(host.getPort())
            .setDatabase(now.database())
            .setUser(now.user())
            .setPassword(now.password().reveal())
            .setSslMode(checksThroughJdbc() ? SslMode.REQUIRE : sslMode)
            .setSslOptions(tls(now))
            .setSslNegotiation(now.tls().direct() ? SslNegotiation.DIRECT : SslNegotiation.POSTGRES)
            .setChannelBinding(ChannelBinding.of(now.tls().channelBinding()))
            .addProperty("application_name", now.applicationName())
            .setCachePreparedStatements(cacheStatements)
            .setPreparedStatementCacheSqlLimit(Integer.MAX_VALUE);
    // The client sends this by default, and PgBouncer refuses it by default.
    options.getProperties().remove("extra_float_digits");
    return now.options().isEmpty() ? options : options.addProperty("options", now.options());
  }

  private ClientSSLOptions tls(PostgresSettings now) throws SQLException {
    var tls = new ClientSSLOptions().setHostnameVerificationAlgorithm("");
    if (checksThroughJdbc()) {
      return tls.setTrustOptions(BoundCertificate.of(now, host));
    }
    Path caFile = now.tls().caFile();
    if (caFile != null) {
      tls.setTrustOptions(new PemTrustOptions().addCertValue(read(caFile)));
    } else if (now.tls().verifiesCertificate()) {
      tls.setTrustOptions(SystemTrust.options());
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
      throw new Unavailable("the sslrootcert file " + caFile + " cannot be read");
    }
  }
}
