package io.tallygate.api.ratelimit;

import io.tallygate.model.Problem;
import java.time.Duration;

/**
 * How much of a wish was granted.
 *
 * @param writes from none to all that were wanted
 * @param untilMore if not all were, how long it is until one more would be
 */
record Grant(int writes, Duration untilMore) {
  /** A retry can be the request that is turned away, so this must not say that the write failed. */
  private static final String OVER_LIMIT =
      "Too many writes, so this attempt was not looked at. An earlier one may have succeeded:"
          + " keep the change, and send it again after the wait.";

  /** The answer to a write that was not granted. */
  Problem overLimit() {
    return new Problem(429, "rate_limited", OVER_LIMIT, (int) untilMore.toSeconds() + 1);
  }
}
