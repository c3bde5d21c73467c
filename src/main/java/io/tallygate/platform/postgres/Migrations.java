package io.tallygate.platform.postgres;

import io.tallygate.config.PostgresSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.postgresql.ds.PGSimpleDataSource;

/** Brings the schema up to date. Flyway's lock makes this safe from many gateways at once. */
final class Migrations {
  private static final Duration SOCKET_TIMEOUT = Duration.ofMinutes(10);

  private Migrations() {}

  private interface Connections {
    Connection open() throws SQLException;
  }

  /** Blocks. */
  static void apply(PostgresPoolFactory endpoint, boolean behindPooler) throws SQLException {
    PostgresSettings settings = endpoint.settings();
    DataSource server = Jdbc.dataSource(settings, List.of(endpoint.host()), SOCKET_TIMEOUT);
    if (behindPooler) {
      migrateInOneTransaction(server);
    } else {
      migrate(() -> withDurableCommits(server.getConnection()));
    }
  }

  /**
   * Flyway sets the search path and the role once, and relies on them in later transactions. A
   * pooler gives a client the same session for one transaction only, so everything runs in one.
   */
  private static void migrateInOneTransaction(DataSource server) throws SQLException {
    try (Connection connection = server.getConnection()) {
      connection.setAutoCommit(false);
      Jdbc.execute(connection, SessionSettings.FOR_MIGRATING_TRANSACTION);
      Jdbc.execute(connection, SqlStatement.text("platform/postgres/begin_migrations"));
      Connection nested = SavepointConnection.within(connection);
      migrate(() -> nested);
      Jdbc.execute(connection, SqlStatement.text("platform/postgres/end_migrations"));
      connection.commit();
    }
  }

  private static void migrate(Connections connections) {
    var source =
        new PGSimpleDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            return connections.open();
          }
        };
    Flyway.configure()
        .dataSource(source)
        .schemas("tallygate")
        .locations("classpath:sql/migrations")
        .load()
        .migrate();
  }

  private static Connection withDurableCommits(Connection connection) throws SQLException {
    try {
      Jdbc.execute(connection, SessionSettings.FOR_MIGRATING_SESSION);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
