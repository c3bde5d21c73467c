package io.tallygate.model;

import java.util.Set;

/**
 * What to find out about one target.
 *
 * @param scope what is wanted besides the named users and keys
 */
public record Question(Target target, Scope scope, Set<String> users, Set<Identity.Key> keys) {

  public static Question countsOf(Target target) {
    return new Question(target, Scope.COUNTS, Set.of(), Set.of());
  }

  /** Each includes the one before. */
  public enum Scope {
    NAMED_MEMBERS,
    COUNTS,
    /** All members too, if they are few. */
    EVERYTHING
  }
}
