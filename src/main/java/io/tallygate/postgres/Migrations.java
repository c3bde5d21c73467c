package io.tallygate.postgres;

import com.google.common.net.HostAndPort;
import io.tallygate.settings.PostgresSettings;
import java.nio.file.Path;
import org.flywaydb.core.Flyway;
import org.postgresql.ds.PGSimpleDataSource;

/** Brings the schema up to date. Flyway's lock makes this safe from many gateways at once. */
final class Migrations {
  private static final int CONNECT_LIMIT_SECONDS = 5;
  private static final int SILENCE_LIMIT_SECONDS = 600;

  private Migrations() {}

  /** Blocks. */
  static void apply(PostgresSettings settings, HostAndPort host) {
    Flyway.configure()
        .dataSource(dataSource(settings, host))
        .schemas("tallygate")
        .locations("classpath:sql/migrations")
        .load()
        .migrate();
  }

  private static PGSimpleDataSource dataSource(PostgresSettings settings, HostAndPort host) {
    var source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://" + host + "/");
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
    source.setSocketTimeout(SILENCE_LIMIT_SECONDS);
    return source;
  }
}
