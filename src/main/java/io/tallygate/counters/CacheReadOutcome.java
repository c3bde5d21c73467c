package io.tallygate.counters;

import io.tallygate.counters.cache.BloomFilterProbe;
import io.tallygate.counters.cache.CacheHitOrMiss;
import io.tallygate.model.Answer;

/** How one attempt at a read ended. {@link CachedReader} decides what follows each. */
sealed interface CacheReadOutcome {
  record Hit(Answer answer) implements CacheReadOutcome {}

  /**
   * The near cache's copy was to answer, but the target changed while the batch was in flight.
   * {@link RedisPartitionReader} reads it again, so this goes no further.
   */
  record CopyOutdated() implements CacheReadOutcome {}

  /** A plain HMGET did not find the target. The script can start a load. */
  record NeedsScript() implements CacheReadOutcome {}

  /** Only a block of the target's Bloom filter, which this gateway lacks, can tell these apart. */
  record NeedsFilter(BloomFilterProbe probe, Hit ifNew, Miss otherwise)
      implements CacheReadOutcome {}

  /** The cache lacks the target, or the user's reactions. */
  record Miss(CacheHitOrMiss.Miss miss) implements CacheReadOutcome {}

  /** Redis failed, or may have lost data. */
  record RedisFault() implements CacheReadOutcome {}
}
