package io.tallygate.api.ratelimit;

import io.tallygate.model.Problem;
import java.time.Duration;

/**
 * The result of asking a token bucket for writes.
 *
 * @param writes how many were granted, from none to all
 * @param untilMore if some were refused, the time until one more is available
 */
record RateLimitGrant(int writes, Duration untilMore) {
  /** The refused request may be a retry, so the message must not say that the write failed. */
  private static final String OVER_LIMIT =
      "Too many writes, so this attempt was not looked at. An earlier one may have succeeded:"
          + " keep the change, and send it again after the wait.";

  /** The answer to a write that was not granted. */
  Problem overLimit() {
    return new Problem(429, "rate_limited", OVER_LIMIT, (int) untilMore.toSeconds() + 1);
  }
}
