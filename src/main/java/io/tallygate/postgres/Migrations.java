package io.tallygate.postgres;

import com.google.common.net.HostAndPort;
import io.tallygate.settings.PostgresSettings;
import java.time.Duration;
import java.util.List;
import org.flywaydb.core.Flyway;

/** Brings the schema up to date. Flyway's lock makes this safe from many gateways at once. */
final class Migrations {
  private static final Duration SILENCE_LIMIT = Duration.ofMinutes(10);

  private Migrations() {}

  /** Blocks. */
  static void apply(PostgresSettings settings, HostAndPort host) {
    Flyway.configure()
        .dataSource(Jdbc.dataSource(settings, List.of(host), SILENCE_LIMIT))
        .schemas("tallygate")
        .locations("classpath:sql/migrations")
        .load()
        .migrate();
  }
}
