package io.tallygate.postgres;

import static io.vertx.core.Future.failedFuture;

import com.google.common.net.HostAndPort;
import io.tallygate.settings.PostgresSettings;
import io.tallygate.support.Deadline;
import io.tallygate.support.Unavailable;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgException;
import io.vertx.pgclient.SslMode;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import java.nio.file.Path;
import java.time.Duration;

/** Opens connections to PostgreSQL, with the bounds that its client lacks by default. */
final class Connector {
  private static final Statement SESSION = Statement.load("postgres/session");
  private static final Statement IS_PRIMARY = Statement.load("postgres/is_primary");
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(2);

  /** Breaks the wait for a frozen server. It is longer than any statement may run. */
  private static final int SILENCE_LIMIT_SECONDS = 25;

  /** Retires an idle connection before the limit on silence would break it. */
  private static final int IDLE_LIMIT_SECONDS = 15;

  private static final int MAX_WAITING = 256;

  private final Vertx vertx;
  private final PostgresSettings settings;

  Connector(Vertx vertx, PostgresSettings settings) {
    this.vertx = vertx;
    this.settings = settings;
  }

  /**
   * Connections to one primary.
   *
   * @param probe a connection of its own, so that a busy pool is not taken for a dead server
   */
  record Primary(HostAndPort host, Pool probe, Pool pool) {

    /** Fails unless the server answers promptly and takes writes. */
    Future<Primary> check() {
      return Deadline.within(ANSWER_LIMIT, IS_PRIMARY.one(probe))
          .map(
              row -> {
                if (!row.getBoolean(0)) {
                  throw new Unavailable(host + " is read-only");
                }
                return this;
              });
    }

    /** Does not wait: closing a connection to a frozen server takes until the limit on silence. */
    void close() {
      probe.close();
      pool.close();
    }
  }

  Future<Primary> findPrimary() {
    Future<Primary> found = failedFuture("no host is configured");
    for (HostAndPort host : settings.hosts()) {
      found = found.recover(cause -> isMisconfigured(cause) ? failedFuture(cause) : open(host));
    }
    return found;
  }

  /** Whether the server is there, and has turned down the credentials or the database's name. */
  static boolean isMisconfigured(Throwable cause) {
    return cause instanceof PgException error
        && (error.getSqlState().startsWith("28") || error.getSqlState().equals("3D000"));
  }

  private Future<Primary> open(HostAndPort host) {
    var primary =
        new Primary(host, pool(host, 1), pool(host, Math.max(1, settings.connections() - 1)));
    return primary.check().onFailure(cause -> primary.close());
  }

  private Pool pool(HostAndPort host, int size) {
    return PgBuilder.pool()
        .using(vertx)
        .connectingTo(options(host))
        .with(
            new PoolOptions()
                .setMaxSize(size)
                .setMaxWaitQueueSize(MAX_WAITING)
                .setConnectionTimeout((int) ANSWER_LIMIT.toSeconds())
                .setIdleTimeout(IDLE_LIMIT_SECONDS))
        .with(
            new NetClientOptions()
                .setConnectTimeout((int) ANSWER_LIMIT.toMillis())
                .setReadIdleTimeout(SILENCE_LIMIT_SECONDS))
        .withConnectHandler(opened -> SESSION.runAll(opened).onComplete(done -> opened.close()))
        .build();
  }

  private PgConnectOptions options(HostAndPort host) {
    var tls = new ClientSSLOptions();
    Path caFile = settings.caFile();
    if (caFile != null) {
      tls.setTrustOptions(new PemTrustOptions().addCertPath(caFile.toString()));
    } else if (settings.sslMode().startsWith("verify")) {
      tls.setTrustOptions(SystemTrust.options());
    } else {
      tls.setTrustAll(true); // as in libpq, the lower modes encrypt and check nobody
    }
    tls.setHostnameVerificationAlgorithm(settings.sslMode().equals("verify-full") ? "HTTPS" : "");
    return new PgConnectOptions()
        .setHost(host.getHost())
        .setPort(host.getPort())
        .setDatabase(settings.database())
        .setUser(settings.user())
        .setPassword(settings.password().reveal())
        .setSslMode(SslMode.of(settings.sslMode()))
        .setSslOptions(tls)
        .addProperty("application_name", "tallygate")
        .setCachePreparedStatements(true)
        .setPreparedStatementCacheSqlLimit(Integer.MAX_VALUE);
  }
}
