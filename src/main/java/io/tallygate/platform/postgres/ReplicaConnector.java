package io.tallygate.platform.postgres;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.config.PostgresSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.ds.PGSimpleDataSource;

/** Opens a blocking connection to the replica, for a command that streams. */
public final class ReplicaConnector {

  /** A command can wait longer than a request, and has more to gain by it. */
  private static final Duration MAX_LAG = Duration.ofSeconds(2);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final Duration CHECK_TIMEOUT = Duration.ofSeconds(5);

  private ReplicaConnector() {}

  /**
   * Returns a connection that sees every commit before this call, in a transaction that has no
   * snapshot yet. A statement fails if the server is silent for the socket timeout.
   *
   * @throws SQLException also if the server is not this primary's standby, or lags
   */
  public static Connection connect(
      PostgresSettings primary, PostgresSettings replica, Duration socketTimeout)
      throws SQLException {
    PrimaryPosition position;
    try (Connection connection = Jdbc.connect(primary, CHECK_TIMEOUT)) {
      if (CitusSetup.read(connection).distributed()) {
        throw new SQLException(ReplicaMonitor.ON_CITUS);
      }
      position = PrimaryPosition.read(connection);
    }
    PGSimpleDataSource source = Jdbc.dataSource(replica, replica.hosts(), CHECK_TIMEOUT);
    source.setTargetServerType("preferSecondary");
    source.setTcpKeepAlive(true);
    Connection standby = source.getConnection();
    try {
      standby.setAutoCommit(false);
      requireCaughtUp(standby, position);
      // Behind a pooler, a transaction that is not chained could get another standby.
      Jdbc.execute(standby, "COMMIT AND CHAIN");
      standby.setNetworkTimeout(Runnable::run, (int) socketTimeout.toMillis());
      return standby;
    } catch (SQLException e) {
      standby.close();
      throw e;
    }
  }

  private static void requireCaughtUp(Connection standby, PrimaryPosition position)
      throws SQLException {
    Jdbc.execute(standby, SessionSettings.READ_COMMITTED);
    var waited = Stopwatch.createStarted();
    StandbyState state = StandbyState.read(standby, position);
    while (state.mayCatchUp() && waited.elapsed().compareTo(MAX_LAG) < 0) {
      Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
      state = StandbyState.read(standby, position);
    }
    if (state != StandbyState.CAUGHT_UP) {
      throw new SQLException("it " + state.describe(MAX_LAG));
    }
  }
}
