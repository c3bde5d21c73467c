package io.tallygate.ops.derived;

import io.tallygate.model.Target;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;

/**
 * Computes one queue's derived data from the rows. The data is always computed anew and never
 * adjusted, so a change of any kind only has to queue what it touched. Its methods run one at a
 * time across all gateways, so an older result never replaces a newer one.
 */
interface Refresher {

  /** Returns false while the work should pause. */
  Future<Boolean> mayWork(Database database);

  /** An entry whose type is 0 is a user. */
  Future<?> refresh(SqlClient transaction, List<Target> entries);

  /**
   * Refreshes the next page of everything, in the order of ids. The page counts what was wrong for
   * no reason that the queue knows of, and its cursor is the last id.
   */
  Future<Page> refreshAllAfter(SqlClient transaction, String id);
}
