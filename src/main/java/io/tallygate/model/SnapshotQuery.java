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
    NAMED_MEMBERS,
    COUNTS,
    /** All members too, if reading them costs little more than looking one up. */
    ALL_IF_SMALL
  }
}
