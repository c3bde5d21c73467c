package io.tallygate.counters;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Comparators;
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
      Miss miss, Scope scope, List<String> users, Set<IncrementId.IdempotencyKey> keys, int size) {}

  public CacheLoader(Context context, SnapshotReader snapshots, BloomFilterBuilder filterBuilder) {
    this.context = context;
    this.snapshots = snapshots;
    this.filterBuilder = filterBuilder;
    this.batcher = new Batcher<>(context, LIMITS, Load::size, this::send);
  }

  Future<CacheFill> load(ShardRead read, Miss miss) {
    return load(new Load(miss, miss.scope(), ShardRead.usersOf(List.of(read)), Set.of(), 1));
  }

  /**
   * A target that is only written may never be asked about other users, so less of it is loaded.
   */
  Future<CacheFill> load(ShardWrites writes, Miss miss) {
    Scope scope = miss.scope() == Scope.ALL_IF_SMALL ? Scope.ALL_IF_TINY : miss.scope();
    return load(
        new Load(
            miss,
            scope,
            ShardWrites.usersOf(List.of(writes)),
            writes.idempotencyKeys(),
            writes.size()));
  }

  private Future<CacheFill> load(Load load) {
    Meters.CACHE_MISSES.increment(load.size());
    if (load.scope() == Scope.NAMED_MEMBERS) {
      filterBuilder.noteLookups(load.miss().target(), load.size());
    }
    return batcher.submit(load).recover(failure -> withoutDatabase(load, failure));
  }

  /**
   * If PostgreSQL fails this batch, those behind it are not made to wait for a timeout of their
   * own. They fail after it, so that writes keep their order.
   */
  private Future<List<CacheFill>> send(List<Load> batch) {
    Meters.LOOKUP_BATCHES.record(batch.stream().mapToInt(Load::size).sum());
    var byMiss = new Groups<>(batch, Load::miss);
    List<Long> leases = byMiss.map((miss, loads) -> miss.lease());
    return Timeouts.within(TIMEOUT, snapshots.read(byMiss.map(CacheLoader::merge)))
        .map(
            loaded -> Streams.zip(leases.stream(), loaded.stream(), CacheFill.Loaded::new).toList())
        .map(fills -> byMiss.distribute(fills, (load, fill) -> (CacheFill) fill))
        .onFailure(cause -> context.runOnContext(afterThisBatch -> batcher.failQueued(cause)));
  }

  private static SnapshotQuery merge(Miss miss, List<Load> loads) {
    var users = new HashSet<String>();
    var keys = new HashSet<IncrementId.IdempotencyKey>();
    Scope widest = Scope.NAMED_MEMBERS;
    for (Load load : loads) {
      users.addAll(load.users());
      keys.addAll(load.keys());
      widest = Comparators.max(widest, load.scope());
    }
    return new SnapshotQuery(miss.target(), widest, users, keys);
  }

  /**
   * An unknown member can be treated as new and corrected later. An unknown count cannot be
   * guessed.
   */
  private static Future<CacheFill> withoutDatabase(Load load, Throwable failure) {
    if (failure instanceof ProblemException overloaded) {
      return failedFuture(overloaded);
    }
    return load.scope() == Scope.NAMED_MEMBERS
        ? succeededFuture(CacheFill.UNAVAILABLE)
        : failedFuture(new ProblemException(Problem.NO_STORE));
  }
}
