package io.tallygate.model;

import com.google.common.primitives.ImmutableLongArray;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target as it was just after one request.
 *
 * @param counts one for each of the type's counters, in their order
 * @param mine the reactions of the request's user, in the same order. It is null if there is no
 *     user, or if a fault kept them from being read.
 * @param changed whether the request changed anything; false for a read
 * @param degraded whether a fault may have made this answer stale
 */
public record TargetView(
    ImmutableLongArray counts,
    TargetAccess access,
    @Nullable List<Counter> mine,
    boolean changed,
    boolean degraded)
    implements Answer {
  public TargetView withAccess(TargetAccess other) {
    return new TargetView(counts, other, mine, changed, degraded);
  }

  public long countOf(TargetType type, Counter counter) {
    return counts.get(type.counters().indexOf(counter));
  }
}
