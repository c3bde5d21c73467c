package io.tallygate.platform.postgres;

import io.tallygate.platform.async.Batcher;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.function.Function;

/**
 * Runs one event loop's reads on the {@link Replica} if it can, and otherwise on the primary. The
 * reads of a batch share one wait for the replica to catch up.
 */
public final class ReplicaReadQueue {
  /**
   * Batches are larger than on the primary, because each may have to wait. The queue holds only as
   * many batches as can lag in turn before a read times out. More go to the primary at once.
   */
  private static final Batcher.Limits LIMITS = new Batcher.Limits(128, 384);

  private final Replica replica;
  private final SqlReadQueue onReplica;
  private final SqlReadQueue onPrimary;

  public ReplicaReadQueue(Context context, Replica replica, SqlReadQueue onPrimary) {
    this.replica = replica;
    this.onReplica = new SqlReadQueue(context, replica::pipeline, LIMITS, Replica.READ_TIMEOUT);
    this.onPrimary = onPrimary;
  }

  /** The queue for reads that must stay off the replica. */
  public SqlReadQueue primary() {
    return onPrimary;
  }

  /** The query may run on both servers, so it must have no effects. */
  public <T> Future<T> run(Function<SqlClient, Future<T>> query) {
    return replica.isInUse()
        ? Replica.orElse(onReplica.run(query), () -> onPrimary.run(query))
        : onPrimary.run(query);
  }
}
