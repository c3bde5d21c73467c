package io.tallygate.counters;

import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.counters.CacheReadOutcome.NeedsFilter;
import io.tallygate.counters.cache.BloomFilterCache;
import io.tallygate.counters.cache.BloomFilterProbe;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.HashRead;
import io.tallygate.counters.cache.HashReadClient;
import io.tallygate.counters.cache.NearCache;
import io.tallygate.counters.cache.TargetCopy;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.drain.CacheFreshness;
import io.tallygate.model.BloomHash;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the first attempt at one event loop's reads of one Redis partition, in batches. A read is
 * answered by the near cache if its target has not changed, and by a plain HMGET otherwise.
 */
public final class NearCacheReader {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(CacheClient.MAX_BATCH, 50_000);

  private final Partition partition;
  private final HashReadClient redis;
  private final NearCache near;
  private final BloomFilterCache filters;
  private final CacheFreshness freshness;
  private final Batcher<Attempt, CacheReadOutcome> batcher;

  private record Attempt(ShardRead read, long userHash, boolean mayUseCopy) {
    boolean isAnsweredBy(TargetCopy copy) {
      return read.user() == null ? copy.hasCounts() : copy.provesNew(userHash);
    }
  }

  public NearCacheReader(
      Context context,
      Partition partition,
      HashReadClient redis,
      NearCache near,
      BloomFilterCache filters,
      CacheFreshness freshness) {
    this.partition = partition;
    this.redis = redis;
    this.near = near;
    this.filters = filters;
    this.freshness = freshness;
    this.batcher = new Batcher<>(context, LIMITS, attempt -> 1, this::send);
  }

  Future<List<CacheReadOutcome>> read(List<ShardRead> reads, boolean mayUseCopies) {
    var attempts = new ArrayList<Attempt>(reads.size());
    String user = null;
    long userHash = 0;
    for (ShardRead read : reads) {
      // All the reads of a feed are for one user.
      if (read.user() != null && !read.user().equals(user)) {
        user = read.user();
        userHash = BloomHash.of(user);
      }
      attempts.add(new Attempt(read, userHash, mayUseCopies));
    }
    return batcher.submitAll(attempts, System.nanoTime());
  }

  /** If the call fails, no target is found, and the script gets to tell a fault from a miss. */
  private Future<List<CacheReadOutcome>> send(List<Attempt> batch) {
    Meters.CACHE_BATCHES.record(batch.size());
    // Two short loops let the CPU wait for many misses in its cache at once.
    var copies = new ArrayList<@Nullable TargetCopy>(batch.size());
    for (Attempt attempt : batch) {
      copies.add(attempt.mayUseCopy() ? near.get(attempt.read().target()) : null);
    }
    var remote = new ArrayList<Attempt>();
    for (int i = 0; i < batch.size(); i++) {
      TargetCopy copy = copies.get(i);
      if (copy == null || !batch.get(i).isAnsweredBy(copy)) {
        copies.set(i, null);
        remote.add(batch.get(i));
      }
    }
    var byTarget = new Groups<>(remote, attempt -> attempt.read().target());
    List<HashRead> hashReads =
        byTarget.map(
            (target, same) ->
                new HashRead(target, ShardRead.usersOf(Lists.transform(same, Attempt::read))));
    return redis
        .read(partition, hashReads)
        .otherwise(Watermarks.INVALID)
        .map(
            watermarks ->
                outcomes(
                    batch,
                    copies,
                    byTarget.distribute(hashReads, (attempt, read) -> read).iterator(),
                    watermarks));
  }

  /** {@code remote} has an item for each attempt that has no copy. */
  private List<CacheReadOutcome> outcomes(
      List<Attempt> batch,
      List<@Nullable TargetCopy> copies,
      Iterator<HashRead> remote,
      Watermarks watermarks) {
    var answers =
        freshness.isFresh(partition, watermarks)
            ? TargetViewFactory.FRESH
            : TargetViewFactory.DEGRADED;
    var outcomes = new ArrayList<CacheReadOutcome>(batch.size());
    int hits = 0;
    for (int i = 0; i < batch.size(); i++) {
      TargetCopy copy = copies.get(i);
      if (!watermarks.isValid()) {
        outcomes.add(new CacheReadOutcome.NeedsScript());
      } else if (copy == null) {
        outcomes.add(fromHash(batch.get(i), remote.next().found(), answers));
      } else {
        CacheReadOutcome outcome = fromCopy(batch.get(i), copy, answers);
        hits += outcome instanceof CacheReadOutcome.Hit ? 1 : 0;
        outcomes.add(outcome);
      }
    }
    Meters.NEAR_CACHE_HITS.increment(hits);
    return outcomes;
  }

  /** A new member changes the target's hash. So if the header is still here, the user is new. */
  private static CacheReadOutcome fromCopy(
      Attempt attempt, TargetCopy copy, TargetViewFactory answers) {
    ImmutableLongArray counts = copy.counts(attempt.read().type());
    return counts != null
        ? new CacheReadOutcome.Hit(
            answers.answerWithNoReactions(attempt.read(), counts, copy.access()))
        : new CacheReadOutcome.CopyOutdated();
  }

  private CacheReadOutcome fromHash(
      Attempt attempt, HashRead.@Nullable Found found, TargetViewFactory answers) {
    if (found == null) {
      return new CacheReadOutcome.NeedsScript();
    }
    var hit = new CacheReadOutcome.Hit(answers.answer(attempt.read(), found.state()));
    String user = attempt.read().user();
    if (user == null || found.knows(user)) {
      return hit;
    }
    BloomFilterProbe probe = found.probe(partition, attempt.userHash());
    if (probe == null) {
      return new CacheReadOutcome.Miss(found.miss());
    }
    return switch (filters.test(probe)) {
      case CERTAINLY_NEW -> hit;
      case MAYBE_A_MEMBER -> new CacheReadOutcome.Miss(found.miss());
      case NO_COPY -> new NeedsFilter(probe, hit, new CacheReadOutcome.Miss(found.miss()));
    };
  }
}
