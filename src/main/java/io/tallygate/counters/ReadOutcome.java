package io.tallygate.counters;

import io.tallygate.counters.cache.CacheResult;
import io.tallygate.model.Answer;

/** How one attempt at a read ended. {@link CachedReader} decides what follows each. */
sealed interface ReadOutcome {
  record Hit(Answer answer) implements ReadOutcome {}

  /** A plain HMGET was not enough. The script can also use a Bloom filter, or start a load. */
  record NeedsScript() implements ReadOutcome {}

  /** The cache lacks the target, or the user's reactions. */
  record Miss(CacheResult.Miss miss) implements ReadOutcome {}

  /** Redis failed, or may have lost data. */
  record RedisFault() implements ReadOutcome {}
}
