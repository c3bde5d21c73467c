package io.tallygate.model;

import java.util.Collection;

/**
 * What to find out about one target.
 *
 * @param scope what is wanted besides the named users and keys
 */
public record Question(
    Target target, Scope scope, Collection<String> users, Collection<Identity.Key> keys) {

  /** Each includes the one before. */
  public enum Scope {
    NAMED_MEMBERS,
    COUNTS,
    /** All members too, if they are few. */
    EVERYTHING
  }
}
