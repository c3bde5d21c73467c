package io.tallygate.platform.postgres;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.function.Function;

/**
 * On Citus, a transaction becomes visible on the coordinator a moment before it does on the
 * workers, or much longer before if a worker crashes. So whoever has learnt of a write from the
 * coordinator, as from an invalidation or a queue, must wait here before reading it. On plain
 * PostgreSQL this does nothing.
 */
public final class TwoPhaseCommits {
  private static final SqlStatement AWAIT = SqlStatement.load("platform/postgres/await_commits");
  private static final SqlStatement AWAIT_ALL =
      SqlStatement.load("platform/postgres/await_all_commits");

  private TwoPhaseCommits() {}

  /** Waits on the workers that have these targets. */
  public static <T> Future<?> await(SqlClient client, List<T> items, Function<T, String> targetId) {
    return client instanceof CitusClient && !items.isEmpty()
        ? AWAIT.run(client, (Object) new ArrayColumns<>(items).text(targetId))
        : succeededFuture();
  }

  public static Future<?> awaitAll(SqlClient client) {
    return AWAIT_ALL.runOnCitus(client);
  }
}
