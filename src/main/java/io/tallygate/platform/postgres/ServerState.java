package io.tallygate.platform.postgres;

import io.vertx.core.Future;
import io.vertx.pgclient.PgConnection;
import io.vertx.sqlclient.SqlConnection;

/**
 * What one connection finds at its other end.
 *
 * @param behindPooler whether the process id that came with the login is not the backend's. A
 *     pooler makes one up, because it has no single backend to name.
 * @param synchronousCommit the {@code synchronous_commit} that a new session of ours would use
 */
record ServerState(
    boolean behindPooler, boolean writable, boolean commitsHang, String synchronousCommit) {
  private static final SqlStatement READ = SqlStatement.load("platform/postgres/read_state");

  static Future<ServerState> of(SqlConnection connection) {
    int announced = PgConnection.cast(connection).processId();
    return READ.runAll(connection)
        .map(rows -> rows.iterator().next())
        .map(
            row ->
                new ServerState(
                    row.getInteger(0) != announced,
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getString(3)));
  }
}
