package io.tallygate.ops.derived;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.store.StaleQueue;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.model.Target;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.postgres.WorkerLocks;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;

/**
 * Copies targets' counts to the indexes that rank by them: the top lists, and the comments' likes.
 */
final class RankingRefresher implements Refresher {
  private static final SqlStatement TOP = SqlStatement.load("ops/derived/refresh_top_rows");
  private static final SqlStatement LIKES = SqlStatement.load("ops/derived/refresh_comment_likes");
  private static final SqlStatement READ_TARGETS = SqlStatement.load("ops/derived/read_targets");
  private static final int PAGE_SIZE = 2000;

  @Override
  public Future<Boolean> mayWork(Database database) {
    return succeededFuture(true);
  }

  /** A comment that is being written is queued again, because waiting for it could deadlock. */
  @Override
  public Future<?> refresh(SqlClient transaction, List<Target> targets) {
    var columns = new ArrayColumns<>(targets);
    Object[] parameters = {columns.ints(Target::type), columns.text(Target::id)};
    return TOP.run(transaction, parameters)
        .compose(done -> WorkerLocks.limitWaits(transaction))
        .compose(limited -> LIKES.list(transaction, TargetColumns::read, parameters))
        .compose(skipped -> StaleQueue.RANKINGS.add(transaction, skipped));
  }

  @Override
  public Future<Page> refreshAllAfter(SqlClient transaction, String id) {
    return READ_TARGETS
        .list(transaction, TargetColumns::read, id, PAGE_SIZE)
        .compose(
            targets ->
                refresh(transaction, targets)
                    .map(
                        new Page(
                            0, targets.isEmpty() ? null : targets.get(targets.size() - 1).id())));
  }
}
