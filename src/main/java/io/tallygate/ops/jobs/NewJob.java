package io.tallygate.ops.jobs;

import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A job to start.
 *
 * @param progressNames the names of the progress counters that it starts with, at zero
 * @param startedBy the name of the key that asked for it, if one did
 */
public record NewJob(
    String kind, String argument, List<String> progressNames, @Nullable String startedBy) {
  private static final SqlStatement START = SqlStatement.load("ops/jobs/start_job");

  /** Stores the job, and returns its id. A {@link JobRunner} finds it within a second. */
  public Future<UUID> insert(SqlClient client) {
    return insert(client, null, false).map(ids -> ids.get(0));
  }

  /** Returns the id of an identical job that has not begun yet, or else of a new one. */
  Future<UUID> insertUnlessWaiting(SqlClient client) {
    return insert(client, null, true).map(ids -> ids.get(0));
  }

  Future<?> insertOnce(SqlClient client, String occasion) {
    return insert(client, occasion, false);
  }

  private Future<List<UUID>> insert(SqlClient client, @Nullable String occasion, boolean mayShare) {
    var zeros = new JsonObject();
    progressNames.forEach(name -> zeros.put(name, 0));
    return START.list(
        client, row -> row.getUUID(0), kind, argument, occasion, zeros, startedBy, mayShare);
  }
}
