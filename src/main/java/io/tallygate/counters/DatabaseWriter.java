package io.tallygate.counters;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.model.Target;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Writes straight to PostgreSQL: while Redis is unavailable, or when there is none. An event loop
 * has one transaction in flight, and the writes that arrive meanwhile share the next.
 */
public final class DatabaseWriter implements SingleShardWriter {
  private final ChangeStore store;
  private final DeadLetterStore deadLetters;
  private final SnapshotReader snapshots;
  private final ChangeFactory changeFactory;
  private final TargetViewFactory answers;
  private final boolean isFallback;
  private final Batcher<ShardWrites, CacheWriteOutcome> batcher;

  /**
   * As a fallback for Redis its answers are degraded, because it cannot see the changes in the
   * backlog.
   */
  public DatabaseWriter(
      Context context,
      ChangeStore store,
      DeadLetterStore deadLetters,
      SnapshotReader snapshots,
      ChangeFactory changeFactory,
      boolean isFallback) {
    this.store = store;
    this.deadLetters = deadLetters;
    this.snapshots = snapshots;
    this.changeFactory = changeFactory;
    this.answers = isFallback ? TargetViewFactory.DEGRADED : TargetViewFactory.FRESH;
    this.isFallback = isFallback;
    this.batcher =
        new Batcher<>(context, DatabaseReader.LIMITS, ShardWrites::size, this::sendAvailable);
  }

  @Override
  public Future<List<ShardResult>> write(ShardWrites writes) {
    return batcher
        .submit(writes, writes.receivedNanos())
        .compose(
            outcome ->
                outcome instanceof CacheWriteOutcome.LostRace race
                    ? race.retryWith(this)
                    : Futures.allOf(((CacheWriteOutcome.Applied) outcome).results()))
        .otherwise(failure -> writes.sameResultForEach(ShardResult.ofProblem(failure)));
  }

  /**
   * Like {@link #write}, for writes that Redis may have applied before their target's state
   * changed. If the new state refuses one here, the drain must not store that copy.
   */
  Future<List<ShardResult>> writeAfterLostReply(ShardWrites writes) {
    return write(writes)
        .compose(
            results -> {
              List<Change> refused =
                  IntStream.range(0, results.size())
                      .filter(
                          i ->
                              results.get(i) instanceof ShardResult.Answered one
                                  && ChangeStatus.isRefusalByTarget(one.answer()))
                      .mapToObj(i -> writes.writes().get(i).change())
                      .toList();
              return Timeouts.within(DatabaseReader.TIMEOUT, deadLetters.makeFinal(refused))
                  .map(results)
                  .otherwise(writes.sameResultForEach(ShardResult.of(Problem.NO_STORE)));
            });
  }

  private Future<List<CacheWriteOutcome>> sendAvailable(List<ShardWrites> batch) {
    return snapshots
        .workers()
        .split(
            batch,
            writes -> List.of(writes.target()),
            this::send,
            skipped -> succeededFuture(Lists.transform(skipped, DatabaseWriter::withoutStore)));
  }

  private static CacheWriteOutcome withoutStore(ShardWrites writes) {
    var results = writes.sameResultForEach(ShardResult.of(Problem.NO_STORE));
    return new CacheWriteOutcome.Applied(Lists.transform(results, Future::succeededFuture));
  }

  /** Stores the changes, and then reads their targets for the answers. */
  private Future<List<CacheWriteOutcome>> send(List<ShardWrites> batch) {
    List<Change> changes = ShardWrites.changesOf(batch);
    Meters.DIRECT_BATCHES.record(changes.size());
    var byTarget = new Groups<>(batch, ShardWrites::target);
    List<SnapshotQuery> queries =
        byTarget.map(
            (target, writes) -> SnapshotQuery.countsAndUsers(target, ShardWrites.usersOf(writes)));

    Future<List<ChangeResult>> stored =
        store
            .store(changes, ChangeSource.unanswered(changes, ShardWrites.actorsOf(batch)))
            .compose(results -> makeRefusalsFinal(changes, results).map(results));
    return Timeouts.within(DatabaseReader.TIMEOUT, stored.compose(done -> snapshots.read(queries)))
        .recover(failure -> failedFuture(new ProblemException(Problem.NO_STORE)))
        .map(
            found ->
                outcomes(batch, stored.result(), rewind(queries, found, changes, stored.result())));
  }

  /**
   * A change that fell back from Redis may be in the stream as well. Once its caller has been told
   * that it was refused, the drain must not store that copy.
   */
  private Future<?> makeRefusalsFinal(List<Change> changes, List<ChangeResult> results) {
    if (!isFallback) {
      return succeededFuture();
    }
    return deadLetters.makeFinal(
        IntStream.range(0, changes.size())
            .filter(i -> !results.get(i).reason().isEmpty())
            .mapToObj(changes::get)
            .toList());
  }

  /**
   * The snapshots were read after the commit. Taking the changes back out lets each answer show the
   * target as its own write left it.
   */
  private static Map<Target, StoredShard> rewind(
      List<SnapshotQuery> queries,
      List<TargetSnapshot> found,
      List<Change> changes,
      List<ChangeResult> results) {
    var shards = new HashMap<Target, StoredShard>();
    for (int i = 0; i < queries.size(); i++) {
      shards.put(queries.get(i).target(), StoredShard.of(found.get(i)));
    }
    for (int i = changes.size() - 1; i >= 0; i--) {
      requireNonNull(shards.get(changes.get(i).target()))
          .state()
          .undo(changes.get(i), results.get(i));
    }
    return shards;
  }

  private List<CacheWriteOutcome> outcomes(
      List<ShardWrites> batch, List<ChangeResult> results, Map<Target, StoredShard> shards) {
    var outcomes = new ArrayList<CacheWriteOutcome>(batch.size());
    int from = 0;
    for (ShardWrites writes : batch) {
      outcomes.add(
          outcome(
              writes,
              results.subList(from, from + writes.size()),
              requireNonNull(shards.get(writes.target()))));
      from += writes.size();
    }
    return outcomes;
  }

  private CacheWriteOutcome outcome(
      ShardWrites writes, List<ChangeResult> results, StoredShard shard) {
    var answered = new ArrayList<Future<ShardResult>>(writes.size());
    for (int i = 0; i < writes.size(); i++) {
      PendingWrite write = writes.writes().get(i);
      shard.state().apply(write.change(), results.get(i));
      answered.add(
          succeededFuture(
              shard.result(
                  answers.answer(write.request(), results.get(i).status(), shard.state()))));
    }
    return CacheWriteOutcome.applied(answered, changeFactory.retriesOf(writes, results));
  }
}
