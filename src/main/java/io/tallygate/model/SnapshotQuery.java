package io.tallygate.model;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What to read from PostgreSQL about one target.
 *
 * @param scope what is wanted besides the named users and keys
 */
public record SnapshotQuery(
    Target target, Scope scope, Set<String> users, Set<IncrementId.IdempotencyKey> keys) {

  public static SnapshotQuery countsOf(Target target) {
    return new SnapshotQuery(target, Scope.COUNTS, Set.of(), Set.of());
  }

  public static SnapshotQuery countsAndUsers(Target target, List<String> users) {
    return new SnapshotQuery(target, Scope.COUNTS, new HashSet<>(users), Set.of());
  }

  /** Each scope includes the one before it. */
  public enum Scope {
    NAMED_MEMBERS(0),
    COUNTS(0),
    /** All members too, if reading them costs little more than looking one up. */
    ALL_IF_TINY(32),
    /** All members too, if they are few. */
    ALL_IF_SMALL(250);

    private final int maxRows;

    Scope(int maxRows) {
      this.maxRows = maxRows;
    }

    /** If a target has more rows than this, only its named members are read. */
    public int maxRows() {
      return maxRows;
    }
  }
}
