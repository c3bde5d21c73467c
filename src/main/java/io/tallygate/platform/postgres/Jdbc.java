package io.tallygate.platform.postgres;

import com.google.common.base.Joiner;
import com.google.common.collect.Comparators;
import com.google.common.net.HostAndPort;
import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.JarResource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.postgresql.ds.PGSimpleDataSource;

/** Blocking connections, for migrations and for commands that stream. */
public final class Jdbc {
  /** A login includes loading the driver, which takes seconds on a busy machine. */
  private static final Duration LEAST_LOGIN_LIMIT = Duration.ofSeconds(5);

  private Jdbc() {}

  /** Connects to the primary. No statement may keep silent for longer than the limit. */
  public static Connection connect(PostgresSettings settings, Duration silenceLimit)
      throws SQLException {
    PGSimpleDataSource source = dataSource(settings, settings.hosts(), silenceLimit);
    source.setTargetServerType("primary");
    source.setTcpKeepAlive(true);
    return source.getConnection();
  }

  /** Runs a file of SQL that takes no parameters. */
  public static void execute(Connection connection, String name) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(JarResource.text("sql/" + name + ".sql"));
    }
  }

  /** For one host. */
  static Duration loginLimit(PostgresSettings settings) {
    return Comparators.max(settings.connectTimeout(), LEAST_LOGIN_LIMIT);
  }

  static PGSimpleDataSource dataSource(
      PostgresSettings settings, List<HostAndPort> hosts, Duration silenceLimit) {
    var source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://" + Joiner.on(',').join(hosts) + "/");
    source.setDatabaseName(settings.database());
    source.setUser(settings.user());
    source.setPassword(settings.password().reveal());
    source.setApplicationName(settings.applicationName());
    // With this, the name goes in the startup message, and not in a SET that a pooler might keep.
    source.setAssumeMinServerVersion("12");
    // Named statements would stay on a pooler's session too.
    source.setPrepareThreshold(0);
    if (!settings.options().isEmpty()) {
      source.setOptions(settings.options());
    }
    source.setConnectTimeout((int) loginLimit(settings).toSeconds());
    source.setLoginTimeout((int) loginLimit(settings).toSeconds() * hosts.size());
    source.setSocketTimeout((int) silenceLimit.toSeconds());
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
