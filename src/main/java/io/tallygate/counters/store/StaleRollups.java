package io.tallygate.counters.store;

import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.Collection;
import java.util.Set;

/**
 * The queue of rollups to compute again. An entry commits with the change that causes it. This
 * class adds users. Targets, which stand for their owners, are added with their invalidations.
 */
public final class StaleRollups {
  private static final SqlStatement READ_GIVEN = SqlStatement.load("counters/store/read_given");
  private static final SqlStatement ADD = SqlStatement.load("counters/store/add_stale_rollups");

  private StaleRollups() {}

  /** The reactions that some rollup counts as given. It must be read under the WriterLock. */
  static Future<Set<Integer>> givenCounters(SqlClient transaction) {
    return READ_GIVEN.list(transaction, row -> row.getInteger(0)).map(Set::copyOf);
  }

  public static Future<?> addUsers(SqlClient transaction, Collection<String> users) {
    Object ids = users.toArray(String[]::new);
    return users.isEmpty() ? Future.succeededFuture() : ADD.run(transaction, ids);
  }
}
