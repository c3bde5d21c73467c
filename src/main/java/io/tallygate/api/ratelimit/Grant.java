package io.tallygate.api.ratelimit;

import java.time.Duration;

/**
 * How much of a wish was granted.
 *
 * @param writes from none to all that were wanted
 * @param untilMore if not all were, how long it is until one more would be
 */
public record Grant(int writes, Duration untilMore) {}
