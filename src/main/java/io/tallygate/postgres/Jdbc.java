package io.tallygate.postgres;

import com.google.common.base.Joiner;
import com.google.common.net.HostAndPort;
import io.tallygate.settings.PostgresSettings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.postgresql.ds.PGSimpleDataSource;

/** Blocking connections, for migrations and for commands that stream. */
public final class Jdbc {
  private static final int CONNECT_LIMIT_SECONDS = 5;

  private Jdbc() {}

  /** Connects to the primary. No statement may keep silent for longer than the limit. */
  public static Connection connect(PostgresSettings settings, Duration silenceLimit)
      throws SQLException {
    PGSimpleDataSource source = dataSource(settings, settings.hosts(), silenceLimit);
    source.setTargetServerType("primary");
    source.setApplicationName("tallygate");
    source.setTcpKeepAlive(true);
    return source.getConnection();
  }

  static PGSimpleDataSource dataSource(
      PostgresSettings settings, List<HostAndPort> hosts, Duration silenceLimit) {
    var source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://" + Joiner.on(',').join(hosts) + "/");
    source.setDatabaseName(settings.database());
    source.setUser(settings.user());
    source.setPassword(settings.password().reveal());
    source.setSslMode(settings.sslMode());
    Path caFile = settings.caFile();
    if (caFile != null) {
      source.setSslRootCert(caFile.toString());
    } else if (settings.sslMode().startsWith("verify")) {
      source.setSslfactory("org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    source.setLoginTimeout(CONNECT_LIMIT_SECONDS);
    source.setSocketTimeout((int) silenceLimit.toSeconds());
    return source;
  }
}
