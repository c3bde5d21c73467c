package io.tallygate.counters;

import static java.util.Objects.requireNonNull;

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
import io.tallygate.model.Target;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes the first attempt at one event loop's reads of one Redis partition, in batches. A read is
 * answered by the near cache if that proves its user new, and by a plain HMGET otherwise. The same
 * batch refreshes the copies that it needs.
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
    var reads = new LinkedHashMap<Target, HashRead>();
    for (int i = 0; i < batch.size(); i++) {
      Attempt attempt = batch.get(i);
      TargetCopy copy = copies.get(i);
      if (copy == null || !attempt.isAnsweredBy(copy)) {
        copies.set(i, null);
        reads.computeIfAbsent(attempt.read().target(), HashRead::new).add(attempt.read().user());
      } else if (!copy.isCurrent()) {
        reads.computeIfAbsent(attempt.read().target(), HashRead::new);
      }
    }
    return redis
        .read(partition, reads.values())
        .otherwise(Watermarks.INVALID)
        .map(watermarks -> outcomes(batch, copies, reads, watermarks));
  }

  /** {@code reads} has the target of each attempt that has no copy. */
  private List<CacheReadOutcome> outcomes(
      List<Attempt> batch,
      List<@Nullable TargetCopy> copies,
      Map<Target, HashRead> reads,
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
        HashRead read = requireNonNull(reads.get(batch.get(i).read().target()));
        outcomes.add(fromHash(batch.get(i), read.found(), answers));
      } else {
        CacheReadOutcome outcome = fromCopy(batch.get(i), copy, reads, answers);
        hits += outcome instanceof CacheReadOutcome.Hit ? 1 : 0;
        outcomes.add(outcome);
      }
    }
    Meters.NEAR_CACHE_HITS.increment(hits);
    return outcomes;
  }

  /**
   * A copy is new enough if it is current, or if this batch has refreshed it. The refresh may have
   * added members, so they are tested again.
   */
  private static CacheReadOutcome fromCopy(
      Attempt attempt,
      TargetCopy copy,
      Map<Target, HashRead> refreshed,
      TargetViewFactory answers) {
    ShardRead read = attempt.read();
    return (copy.isCurrent() || refreshed.containsKey(read.target())) && attempt.isAnsweredBy(copy)
        ? new CacheReadOutcome.Hit(
            answers.answerWithNoReactions(read, copy.counts(read.type()), copy.access()))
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
