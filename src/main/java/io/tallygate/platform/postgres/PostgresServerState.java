package io.tallygate.platform.postgres;

import io.vertx.core.Future;
import io.vertx.pgclient.PgConnection;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;

/**
 * The state of the server, as one connection sees it.
 *
 * @param behindPooler whether the process id from the login differs from the backend's. A pooler
 *     invents one, because it has no single backend.
 * @param synchronousCommit the {@code synchronous_commit} that a new session of ours would use
 * @param distributed whether the tables are distributed with Citus
 */
record PostgresServerState(
    boolean behindPooler,
    boolean writable,
    boolean commitsHang,
    String synchronousCommit,
    boolean distributed) {
  private static final SqlStatement READ = SqlStatement.load("platform/postgres/read_state");

  static Future<PostgresServerState> of(SqlConnection connection) {
    int announced = PgConnection.cast(connection).processId();
    return READ.runAll(connection).map(rows -> of(rows.iterator().next(), announced));
  }

  private static PostgresServerState of(Row row, int announcedPid) {
    return new PostgresServerState(
        row.getInteger(0) != announcedPid,
        row.getBoolean(1),
        row.getBoolean(2),
        row.getString(3),
        row.getBoolean(4));
  }
}
