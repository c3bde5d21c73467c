package io.tallygate.model;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What to find out about one target.
 *
 * @param scope what is wanted besides the named users and keys
 */
public record TargetQuery(
    Target target, Scope scope, Set<String> users, Set<IncrementId.IdempotencyKey> keys) {

  public static TargetQuery countsOf(Target target) {
    return new TargetQuery(target, Scope.COUNTS, Set.of(), Set.of());
  }

  public static TargetQuery countsAndUsers(Target target, List<String> users) {
    return new TargetQuery(target, Scope.COUNTS, new HashSet<>(users), Set.of());
  }

  /** Each includes the one before. */
  public enum Scope {
    NAMED_MEMBERS(0),
    COUNTS(0),
    /** All members too, if they cost little more than a lookup. */
    ALL_IF_TINY(32),
    /** All members too, if they are few. */
    ALL_IF_SMALL(250);

    private final int maxRows;

    Scope(int mostRows) {
      this.maxRows = mostRows;
    }

    /** A target with more rows than this is not read whole. */
    public int maxRows() {
      return maxRows;
    }
  }
}
