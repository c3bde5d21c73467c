package io.tallygate.counters;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Streams;
import io.tallygate.counters.bloom.BloomFilterBuilder;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.counters.cache.CacheHitOrMiss.Miss;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.model.SnapshotQuery.Scope;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Loads from PostgreSQL what the cache lacks. Requests that missed the same target share one query,
 * so a crowd on a cold post costs no more than one caller.
 */
public final class CacheLoader {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(CacheClient.MAX_BATCH, 20_000);
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private final Context context;
  private final SnapshotReader snapshots;
  private final BloomFilterBuilder filterBuilder;
  private final Batcher<Load, CacheFill> batcher;

  /** {@code size} is the number of reads or writes that wait for it. */
  private record Load(
      Miss miss, List<String> users, Set<IncrementId.IdempotencyKey> keys, int size) {}

  public CacheLoader(Context context, SnapshotReader snapshots, BloomFilterBuilder filterBuilder) {
    this.context = context;
    this.snapshots = snapshots;
    this.filterBuilder = filterBuilder;
    this.batcher = new Batcher<>(context, LIMITS, Load::size, this::sendAvailable);
  }

  Future<CacheFill> load(ShardRead read, Miss miss) {
    return load(new Load(miss, ShardRead.usersOf(List.of(read)), Set.of(), 1));
  }

  Future<CacheFill> load(ShardWrites writes, Miss miss) {
    List<String> users = ShardWrites.usersOf(List.of(writes));
    return load(new Load(miss, users, writes.idempotencyKeys(), writes.size()));
  }

  private Future<CacheFill> load(Load load) {
    Meters.CACHE_MISSES.increment(load.size());
    return batcher
        .submit(load)
        .compose(
            fill ->
                fill instanceof CacheFill.Loaded ? succeededFuture(fill) : withoutSnapshot(load),
            failure ->
                failure instanceof ProblemException overloaded
                    ? failedFuture(overloaded)
                    : withoutSnapshot(load));
  }

  private Future<List<CacheFill>> sendAvailable(List<Load> batch) {
    return snapshots
        .workers()
        .skipUnavailable(batch, load -> load.miss().target(), this::send, CacheFill.UNAVAILABLE);
  }

  /**
   * If PostgreSQL fails this batch, those behind it are not made to wait for a timeout of their
   * own. They fail after it, so that writes keep their order.
   */
  private Future<List<CacheFill>> send(List<Load> batch) {
    Meters.LOOKUP_BATCHES.record(batch.stream().mapToInt(Load::size).sum());
    var byMiss = new Groups<>(batch, Load::miss);
    List<Long> leases = byMiss.map((miss, loads) -> miss.lease());
    List<SnapshotQuery> queries = byMiss.map(CacheLoader::merge);
    return Timeouts.within(TIMEOUT, snapshots.read(queries))
        .onSuccess(
            loaded -> Streams.forEachPair(queries.stream(), loaded.stream(), this::noteLookups))
        .map(
            loaded -> Streams.zip(leases.stream(), loaded.stream(), CacheFill.Loaded::new).toList())
        .map(fills -> byMiss.distribute(fills, (load, fill) -> (CacheFill) fill))
        .onFailure(cause -> context.runOnContext(afterThisBatch -> batcher.failQueued(cause)));
  }

  /** A Bloom filter saves only the lookups that find nothing. */
  private void noteLookups(SnapshotQuery query, TargetSnapshot loaded) {
    int inVain = query.users().size() + query.keys().size() - loaded.members().size();
    if (inVain > 0 && !loaded.complete()) {
      filterBuilder.noteLookups(query.target(), inVain);
    }
  }

  private static SnapshotQuery merge(Miss miss, List<Load> loads) {
    var users = new HashSet<String>();
    var keys = new HashSet<IncrementId.IdempotencyKey>();
    for (Load load : loads) {
      users.addAll(load.users());
      keys.addAll(load.keys());
    }
    return new SnapshotQuery(miss.target(), miss.scope(), users, keys);
  }

  /**
   * An unknown member can be treated as new and corrected later. An unknown count cannot be
   * guessed.
   */
  private static Future<CacheFill> withoutSnapshot(Load load) {
    return load.miss().scope() == Scope.NAMED_MEMBERS
        ? succeededFuture(CacheFill.UNAVAILABLE)
        : failedFuture(new ProblemException(Problem.NO_STORE));
  }
}
