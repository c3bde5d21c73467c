package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;

/** How a server compares with a {@link PrimaryPosition}. */
enum StandbyState {
  CAUGHT_UP,
  BEHIND,
  PAUSED,
  DIVERGED,
  NOT_A_STANDBY,
  OTHER_DATABASE,
  NO_SCHEMA;

  private static final SqlStatement READ =
      SqlStatement.load("platform/postgres/read_standby_state");
  private static final String UNDEFINED_TABLE = "42P01";

  static Future<StandbyState> read(SqlClient standby, PrimaryPosition primary) {
    return READ.run(
            standby,
            primary.deployment(),
            primary.lsn(),
            primary.timeline(),
            primary.gateway(),
            primary.heartbeat())
        .map(rows -> of(rows.iterator().next()))
        .recover(
            cause ->
                cause instanceof PgException error && error.getSqlState().equals(UNDEFINED_TABLE)
                    ? succeededFuture(NO_SCHEMA)
                    : failedFuture(cause));
  }

  /** Blocks. */
  static StandbyState read(Connection standby, PrimaryPosition primary) throws SQLException {
    try (var statement = standby.prepareStatement(READ.sql().replaceAll("\\$\\d", "?"))) {
      statement.setObject(1, primary.deployment());
      statement.setObject(2, primary.lsn());
      statement.setObject(3, primary.timeline());
      statement.setObject(4, primary.gateway());
      statement.setObject(5, primary.heartbeat());
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return of(
            row.getBoolean(1),
            row.getBoolean(2),
            row.getBoolean(3),
            row.getBoolean(4),
            row.getBoolean(5));
      }
    } catch (SQLException e) {
      if (UNDEFINED_TABLE.equals(e.getSQLState())) {
        return NO_SCHEMA;
      }
      throw e;
    }
  }

  private static StandbyState of(Row row) {
    return of(
        row.getBoolean(0),
        row.getBoolean(1),
        row.getBoolean(2),
        row.getBoolean(3),
        row.getBoolean(4));
  }

  private static StandbyState of(
      boolean inRecovery,
      boolean sameDeployment,
      boolean replayed,
      boolean sameHistory,
      boolean paused) {
    if (!inRecovery) {
      return NOT_A_STANDBY;
    } else if (!sameDeployment) {
      return OTHER_DATABASE;
    } else if (!replayed) {
      return paused ? PAUSED : BEHIND;
    }
    return sameHistory ? CAUGHT_UP : DIVERGED;
  }

  /**
   * Whether a short wait may change it. A standby also seems to have diverged if it replays the
   * heartbeat between the statement's snapshot and its look at the WAL position.
   */
  boolean mayCatchUp() {
    return this == BEHIND || this == DIVERGED;
  }

  /** Ends a sentence about a server that was given this long to catch up. */
  String describe(Duration waited) {
    return switch (this) {
      case CAUGHT_UP -> "has caught up";
      case BEHIND -> "lags by more than " + waited.toMillis() + " ms";
      case PAUSED -> "lags, because its replay is paused";
      case DIVERGED -> "follows another copy of the database, or another timeline";
      case NOT_A_STANDBY -> "is not a standby";
      case OTHER_DATABASE -> "has another deployment's database";
      case NO_SCHEMA -> "lacks the schema, so it has another database or lags";
    };
  }
}
