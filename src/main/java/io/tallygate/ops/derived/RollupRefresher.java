package io.tallygate.ops.derived;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.model.Target;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;

/** Computes users' rollups, and stores those that differ. */
final class RollupRefresher implements Refresher {
  private static final SqlStatement FIND_OWNERS = SqlStatement.load("ops/derived/find_owners");
  private static final SqlStatement COMPUTE = SqlStatement.load("ops/derived/compute_rollups");
  private static final SqlStatement READ_USERS = SqlStatement.load("ops/derived/read_users");
  private static final int PAGE_SIZE = 500;

  @Override
  public Future<Boolean> mayWork(Database database) {
    return InvalidationBacklog.hasRoom(database);
  }

  @Override
  public Future<?> refresh(SqlClient transaction, List<Target> entries) {
    var columns = new ArrayColumns<>(entries);
    return FIND_OWNERS
        .list(
            transaction,
            row -> row.getString(0),
            columns.ints(Target::type),
            columns.text(Target::id))
        .compose(users -> compute(transaction, users, false));
  }

  @Override
  public Future<Page> refreshAllAfter(SqlClient transaction, String id) {
    return READ_USERS
        .list(transaction, row -> row.getString(0), id, PAGE_SIZE)
        .compose(
            users ->
                compute(transaction, users, true)
                    .map(wrong -> new Page(wrong, Iterables.getLast(users, null))));
  }

  private static Future<Long> compute(
      SqlClient transaction, List<String> users, boolean countsWrong) {
    return WriterLock.share(transaction)
        .compose(
            locked ->
                COMPUTE.list(transaction, row -> row, users.toArray(String[]::new), countsWrong))
        .compose(
            rows -> {
              List<Target> changed = Lists.transform(rows, TargetColumns::read);
              return Future.all(
                      StaleQueue.RANKINGS.add(transaction, changed),
                      InvalidationOutbox.addForCounts(transaction, changed))
                  .map(rows.stream().filter(row -> row.getBoolean(2)).count());
            });
  }
}
