package io.tallygate.limits;

import java.time.Duration;

/**
 * How much of a wish was granted.
 *
 * @param writes from none to all that were wanted
 * @param untilMore how long it is until one more would be granted; it matters only if some were not
 */
public record Grant(int writes, Duration untilMore) {
  static Grant whole(int writes) {
    return new Grant(writes, Duration.ZERO);
  }
}
