package io.tallygate.platform.postgres;

import com.google.common.base.Joiner;
import com.google.common.collect.Comparators;
import com.google.common.net.HostAndPort;
import io.tallygate.config.PostgresSettings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.postgresql.ds.PGSimpleDataSource;

/** Blocking connections, for migrations and for commands that stream. */
public final class Jdbc {
  /** A login includes loading the driver, which takes seconds on a busy machine. */
  private static final Duration MIN_LOGIN_TIMEOUT = Duration.ofSeconds(5);

  private Jdbc() {}

  /** Connects to the primary. A statement fails if the server is silent for the socket timeout. */
  public static Connection connect(PostgresSettings settings, Duration socketTimeout)
      throws SQLException {
    PGSimpleDataSource source = dataSource(settings, settings.hosts(), socketTimeout);
    source.setTargetServerType("primary");
    source.setTcpKeepAlive(true);
    return source.getConnection();
  }

  public static void execute(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The timeout for logging in to one host. */
  static Duration loginTimeout(PostgresSettings settings) {
    return Comparators.max(settings.connectTimeout(), MIN_LOGIN_TIMEOUT);
  }

  static PGSimpleDataSource dataSource(
      PostgresSettings settings, List<HostAndPort> hosts, Duration socketTimeout) {
    var source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://" + Joiner.on(',').join(hosts) + "/");
    source.setDatabaseName(settings.database());
    source.setUser(settings.user());
    source.setPassword(settings.password().reveal());
    source.setApplicationName(settings.applicationName());
    // This puts the application name in the startup message. A pooler might keep a SET.
    source.setAssumeMinServerVersion("12");
    // A pooler's session would also keep named prepared statements.
    source.setPrepareThreshold(0);
    if (!settings.options().isEmpty()) {
      source.setOptions(settings.options());
    }
    source.setConnectTimeout((int) loginTimeout(settings).toSeconds());
    source.setLoginTimeout((int) loginTimeout(settings).toSeconds() * hosts.size());
    source.setSocketTimeout((int) socketTimeout.toSeconds());
    encrypt(source, settings.tls());
    return source;
  }

  private static void encrypt(PGSimpleDataSource source, PostgresSettings.Tls tls) {
    source.setSslMode(tls.mode());
    source.setChannelBinding(tls.channelBinding());
    source.setSslNegotiation(tls.direct() ? "direct" : "postgres");
    Path caFile = tls.caFile();
    if (caFile != null) {
      source.setSslRootCert(caFile.toString());
    } else if (tls.verifiesCertificate()) {
      source.setSslfactory("org.postgresql.ssl.DefaultJavaSSLFactory");
    }
  }
}
