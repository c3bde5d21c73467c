package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgException;
import io.vertx.pgclient.SslMode;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** One search for the primary: through the hosts, and through what {@code sslmode} allows. */
final class PrimaryFinder {
  /** The SQLSTATE for a login that pg_hba.conf has no line for, which may depend on TLS. */
  private static final String NOT_AUTHORIZED = "28000";

  /** The SQLSTATE with which JDBC turns down a server that cannot bind the channel. */
  private static final String REJECTED_BY_CLIENT = "08004";

  private static final String UNKNOWN_DATABASE = "3D000";

  /** The SQLSTATE that PgBouncer gives to all its refusals, also to that of clear text. */
  private static final String PROTOCOL_VIOLATION = "08P01";

  private final Vertx vertx;
  private final Supplier<PostgresSettings> latest;
  private final PostgresSettings settings;

  PrimaryFinder(Vertx vertx, Supplier<PostgresSettings> latest) {
    this.vertx = vertx;
    this.latest = latest;
    this.settings = latest.get();
  }

  Future<PrimaryPool> findPrimary() {
    return findAmong(settings.hosts());
  }

  /** Whether the server is there, and the login cannot succeed with these settings. */
  static boolean isMisconfigured(Throwable cause) {
    String state = sqlState(cause);
    return state.startsWith("28")
        || state.equals(UNKNOWN_DATABASE)
        || (cause instanceof SQLException && state.equals(REJECTED_BY_CLIENT));
  }

  /** A failure gives every host's cause, since the one that matters may be any of them. */
  private Future<PrimaryPool> findAmong(List<HostAndPort> hosts) {
    return open(hosts.get(0))
        .recover(
            cause ->
                hosts.size() == 1 || isMisconfigured(cause)
                    ? failedFuture(cause)
                    : findAmong(hosts.subList(1, hosts.size()))
                        .recover(
                            later ->
                                failedFuture(isMisconfigured(later) ? later : both(cause, later))));
  }

  private static Throwable both(Throwable first, Throwable second) {
    return new UnavailableException(OutageLog.describe(first) + "; " + OutageLog.describe(second));
  }

  /**
   * Left to itself, Vert.x tries the other transport after any failure, and reports only the second
   * error. A full server that takes only TLS would then seem to have turned down the login.
   */
  private Future<PrimaryPool> open(HostAndPort host) {
    SslMode mode = SslMode.of(settings.tls().mode());
    return switch (mode) {
      case PREFER -> open(host, SslMode.REQUIRE).recover(cause -> openInClear(host, cause));
      case ALLOW -> open(host, SslMode.DISABLE).recover(cause -> openWithTls(host, cause));
      default -> open(host, mode);
    };
  }

  private Future<PrimaryPool> openInClear(HostAndPort host, Throwable withTls) {
    // Vert.x has no type of exception for a server without TLS.
    if (OutageLog.describe(withTls).contains("does not handle SSL")
        || sqlState(withTls).equals(NOT_AUTHORIZED)) {
      return open(host, SslMode.DISABLE);
    }
    boolean handshakeFailed =
        withTls instanceof SSLException || OutageLog.describe(withTls).contains("SSL handshake");
    return handshakeFailed
        ? open(host, SslMode.DISABLE).recover(inClear -> failedFuture(both(withTls, inClear)))
        : failedFuture(withTls);
  }

  private Future<PrimaryPool> openWithTls(HostAndPort host, Throwable inClear) {
    return List.of(NOT_AUTHORIZED, PROTOCOL_VIOLATION).contains(sqlState(inClear))
        ? open(host, SslMode.REQUIRE)
            .recover(
                withTls ->
                    failedFuture(sqlState(withTls).isEmpty() ? both(inClear, withTls) : withTls))
        : failedFuture(inClear);
  }

  private Future<PrimaryPool> open(HostAndPort host, SslMode mode) {
    return PrimaryPool.open(new PostgresEndpoint(vertx, settings, latest, host, mode));
  }

  /** Empty for a failure that has none. */
  private static String sqlState(Throwable cause) {
    if (cause instanceof PgException error) {
      return error.getSqlState();
    }
    return cause instanceof SQLException error ? Strings.nullToEmpty(error.getSQLState()) : "";
  }
}
