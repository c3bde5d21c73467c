package io.tallygate.model;

import java.util.Collection;
import java.util.List;

/**
 * What to find out about one target.
 *
 * @param scope what is wanted besides the named users and keys
 */
public record Question(
    Target target, Scope scope, Collection<String> users, Collection<Identity.Key> keys) {

  public static Question countsOf(Target target) {
    return new Question(target, Scope.COUNTS, List.of(), List.of());
  }

  /** Each includes the one before. */
  public enum Scope {
    NAMED_MEMBERS,
    COUNTS,
    /** All members too, if they are few. */
    EVERYTHING
  }
}
