package io.tallygate.counters;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.counters.CacheReadOutcome.CopyOutdated;
import io.tallygate.counters.CacheReadOutcome.NeedsFilter;
import io.tallygate.counters.cache.BloomFilterCache;
import io.tallygate.counters.cache.BloomFilterCache.Verdict;
import io.tallygate.counters.cache.BloomFilterProbe;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.counters.cache.CacheHitOrMiss;
import io.tallygate.counters.cache.TargetOps;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.drain.DrainVerticle;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Sends one event loop's reads to one Redis partition, in batches. {@link NearCacheReader} answers
 * most. The others also need a block of a Bloom filter, or {@code apply.lua}, and have queues of
 * their own so that they do not hold up the first kind.
 */
public final class RedisPartitionReader {
  /** A probe can bring a block of 4 KiB, and Lua copies each. */
  private static final Batcher.Limits FILTER_LIMITS = new Batcher.Limits(200, 20_000);

  private static final Batcher.Limits SCRIPT_LIMITS =
      new Batcher.Limits(CacheClient.MAX_BATCH, 20_000);

  private final Partition partition;
  private final CacheClient cache;
  private final BloomFilterCache filters;
  private final DrainVerticle drain;
  private final NearCacheReader hashes;
  private final Batcher<BloomFilterProbe, Verdict> filterBatcher;
  private final Batcher<Attempt, CacheReadOutcome> scriptBatcher;

  private record Attempt(ScriptCallMergeKey key, ShardRead read) {}

  public RedisPartitionReader(
      Context context,
      Partition partition,
      NearCacheReader hashes,
      CacheClient cache,
      BloomFilterCache filters,
      DrainVerticle drain) {
    this.partition = partition;
    this.cache = cache;
    this.filters = filters;
    this.drain = drain;
    this.hashes = hashes;
    this.filterBatcher = new Batcher<>(context, FILTER_LIMITS, probe -> 1, this::sendFilterReads);
    this.scriptBatcher = new Batcher<>(context, SCRIPT_LIMITS, attempt -> 1, this::sendScript);
  }

  Future<List<CacheReadOutcome>> read(List<ShardRead> reads) {
    return hashes
        .read(reads, /* mayUseCopies= */ true)
        .compose(outcomes -> rereadOutdated(reads, outcomes));
  }

  /** Reads again, in one go, those whose copy turned out to be outdated. */
  private Future<List<CacheReadOutcome>> rereadOutdated(
      List<ShardRead> reads, List<CacheReadOutcome> outcomes) {
    var outdated = new ArrayList<ShardRead>();
    for (int i = 0; i < reads.size(); i++) {
      if (outcomes.get(i) instanceof CopyOutdated) {
        outdated.add(reads.get(i));
      }
    }
    if (outdated.isEmpty()) {
      return succeededFuture(outcomes);
    }
    return hashes
        .read(outdated, /* mayUseCopies= */ false)
        .map(
            again -> {
              var next = again.iterator();
              var merged = new ArrayList<>(outcomes);
              merged.replaceAll(first -> first instanceof CopyOutdated ? next.next() : first);
              return merged;
            });
  }

  Future<CacheReadOutcome> readByScript(ShardRead read, CacheFill fill) {
    return scriptBatcher.submit(
        new Attempt(new ScriptCallMergeKey(read.target(), fill), read), read.receivedNanos());
  }

  /** If the block cannot be had, for any reason, a lookup will do. */
  Future<CacheReadOutcome> readFilter(NeedsFilter undecided) {
    return filterBatcher
        .submit(undecided.probe())
        .otherwise(Verdict.NO_COPY)
        .map(
            verdict ->
                verdict == Verdict.CERTAINLY_NEW ? undecided.ifNew() : undecided.otherwise());
  }

  private Future<List<Verdict>> sendFilterReads(List<BloomFilterProbe> batch) {
    return cache.readFilters(partition, batch, filters);
  }

  private Future<List<CacheReadOutcome>> sendScript(List<Attempt> batch) {
    Meters.CACHE_BATCHES.record(batch.size());
    var byTarget = new Groups<>(batch, Attempt::key);
    return cache
        .apply(partition, byTarget.map(RedisPartitionReader::merge))
        .transform(
            call -> {
              if (call.succeeded() && call.result().watermarks().isValid()) {
                return succeededFuture(outcomes(byTarget, call.result()));
              }
              if (call.failed()) {
                drain.fenceIfScriptError(partition, call.cause());
              } else {
                drain.wake(partition); // It opens a new epoch.
              }
              return succeededFuture(
                  Collections.nCopies(batch.size(), new CacheReadOutcome.RedisFault()));
            });
  }

  private static TargetOps merge(ScriptCallMergeKey key, List<Attempt> attempts) {
    List<String> users = ShardRead.usersOf(Lists.transform(attempts, Attempt::read));
    return new TargetOps(key.target(), users, List.of(), List.of(), key.fill());
  }

  private List<CacheReadOutcome> outcomes(
      Groups<ScriptCallMergeKey, Attempt> byTarget, CacheClient.Reply reply) {
    boolean fresh = isFresh(reply.watermarks());
    return byTarget.distribute(
        reply.results(),
        (attempt, result) ->
            result instanceof CacheHitOrMiss.Hit hit
                ? new CacheReadOutcome.Hit(
                    TargetViewFactory.of(fresh, hit, attempt.read().user())
                        .answer(attempt.read(), hit.state()))
                : new CacheReadOutcome.Miss((CacheHitOrMiss.Miss) result));
  }

  private boolean isFresh(Watermarks watermarks) {
    return drain.freshness().isFresh(partition, watermarks);
  }
}
