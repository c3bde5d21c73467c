package io.tallygate.counters;

import io.tallygate.counters.cache.CacheHitOrMiss;
import io.tallygate.model.Answer;

/** How one attempt at a read ended. {@link CachedReader} decides what follows each. */
sealed interface CacheReadOutcome {
  record Hit(Answer answer) implements CacheReadOutcome {}

  /** A plain HMGET was not enough. The script can also use a Bloom filter, or start a load. */
  record NeedsScript() implements CacheReadOutcome {}

  /** The cache lacks the target, or the user's reactions. */
  record Miss(CacheHitOrMiss.Miss miss) implements CacheReadOutcome {}

  /** Redis failed, or may have lost data. */
  record RedisFault() implements CacheReadOutcome {}
}
