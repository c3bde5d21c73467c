package io.tallygate.counters;

import static io.vertx.core.Future.failedFuture;

import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Reads from PostgreSQL alone: while Redis is unavailable, or when there is none.
 *
 * <p>It shields PostgreSQL from the crowd. An event loop has one query in flight, reads of the same
 * target are merged, and those that would wait too long get a 503.
 */
public final class DatabaseReader implements SingleShardReader {
  static final Batcher.Limits LIMITS = new Batcher.Limits(1000, 10_000);
  static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final SnapshotReader snapshots;
  private final TargetViewFactory answers;
  private final Batcher<ShardRead, ShardResult> batcher;

  /**
   * As a fallback for Redis its answers are degraded, because it cannot see the changes in the
   * backlog.
   */
  public DatabaseReader(Context context, SnapshotReader snapshots, boolean isFallback) {
    this.snapshots = snapshots;
    this.answers = isFallback ? TargetViewFactory.DEGRADED : TargetViewFactory.FRESH;
    this.batcher = new Batcher<>(context, LIMITS, read -> 1, this::sendAvailable);
  }

  @Override
  public Future<List<ShardResult>> read(List<ShardRead> reads) {
    return batcher
        .submitAll(reads, reads.get(0).receivedNanos())
        .otherwise(failure -> Collections.nCopies(reads.size(), ShardResult.ofProblem(failure)));
  }

  private Future<List<ShardResult>> sendAvailable(List<ShardRead> batch) {
    return snapshots
        .workers()
        .skipUnavailable(batch, ShardRead::target, this::send, ShardResult.of(Problem.NO_STORE));
  }

  private Future<List<ShardResult>> send(List<ShardRead> batch) {
    Meters.DIRECT_BATCHES.record(batch.size());
    var byTarget = new Groups<>(batch, ShardRead::target);
    List<SnapshotQuery> queries =
        byTarget.map(
            (target, reads) -> SnapshotQuery.countsAndUsers(target, ShardRead.usersOf(reads)));
    return Timeouts.within(TIMEOUT, snapshots.read(queries))
        .recover(failure -> failedFuture(new ProblemException(Problem.NO_STORE)))
        .map(
            found ->
                byTarget.distribute(found.stream().map(StoredShard::of).toList(), this::result));
  }

  private ShardResult result(ShardRead read, StoredShard shard) {
    return shard.result(answers.answer(read, shard.state()));
  }
}
