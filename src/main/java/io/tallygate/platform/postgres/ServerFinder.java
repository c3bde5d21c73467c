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
import java.util.function.Function;
import javax.net.ssl.SSLException;

/**
 * Searches for a server, by trying each host with each transport that sslmode allows.
 *
 * @param opener opens a pool, and fails unless the server is of the kind that is wanted
 */
record ServerFinder<P>(
    Vertx vertx, PostgresSettings settings, Function<PostgresPoolFactory, Future<P>> opener) {
  /** The SQLSTATE for a login that pg_hba.conf has no line for, which may depend on TLS. */
  private static final String NOT_AUTHORIZED = "28000";

  /** The SQLSTATE with which JDBC rejects a server that cannot bind the channel. */
  private static final String REJECTED_BY_CLIENT = "08004";

  private static final String UNKNOWN_DATABASE = "3D000";

  /** The SQLSTATE of every login that PgBouncer refuses, including one without TLS. */
  private static final String PROTOCOL_VIOLATION = "08P01";

  Future<P> find() {
    return findAmong(settings.hosts());
  }

  /** Whether the server answered, but a login can never succeed with these settings. */
  static boolean isMisconfigured(Throwable cause) {
    String state = sqlState(cause);
    return state.startsWith("28")
        || state.equals(UNKNOWN_DATABASE)
        || (cause instanceof SQLException && state.equals(REJECTED_BY_CLIENT));
  }

  private Future<P> findAmong(List<HostAndPort> hosts) {
    return open(hosts.get(0)).recover(cause -> tryNext(hosts.subList(1, hosts.size()), cause));
  }

  /** If all hosts fail, every cause is reported, because any of them may be the one to fix. */
  private Future<P> tryNext(List<HostAndPort> rest, Throwable cause) {
    return rest.isEmpty() || isMisconfigured(cause)
        ? failedFuture(cause)
        : findAmong(rest)
            .recover(later -> failedFuture(isMisconfigured(later) ? later : both(cause, later)));
  }

  private static Throwable both(Throwable first, Throwable second) {
    return new UnavailableException(OutageLog.describe(first) + "; " + OutageLog.describe(second));
  }

  /**
   * Chooses between TLS and clear text. Vert.x would try the other one after any failure, and
   * report only the second error. A full server that requires TLS would then seem to refuse the
   * login.
   */
  private Future<P> open(HostAndPort host) {
    SslMode mode = SslMode.of(settings.tls().mode());
    return switch (mode) {
      case PREFER -> open(host, SslMode.REQUIRE).recover(cause -> openInClear(host, cause));
      case ALLOW -> open(host, SslMode.DISABLE).recover(cause -> openWithTls(host, cause));
      default -> open(host, mode);
    };
  }

  private Future<P> openInClear(HostAndPort host, Throwable withTls) {
    // Vert.x has no exception type for a server without TLS.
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

  private Future<P> openWithTls(HostAndPort host, Throwable inClear) {
    if (!List.of(NOT_AUTHORIZED, PROTOCOL_VIOLATION).contains(sqlState(inClear))) {
      return failedFuture(inClear);
    }
    return open(host, SslMode.REQUIRE)
        .recover(cause -> failedFuture(sqlState(cause).isEmpty() ? both(inClear, cause) : cause));
  }

  private Future<P> open(HostAndPort host, SslMode mode) {
    return opener.apply(new PostgresPoolFactory(vertx, settings, host, mode));
  }

  private static String sqlState(Throwable cause) {
    if (cause instanceof PgException error) {
      return error.getSqlState();
    }
    return cause instanceof SQLException error ? Strings.nullToEmpty(error.getSQLState()) : "";
  }
}
