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
    NAMED_MEMBERS(0),
    COUNTS(0),
    /** All members too, if they cost little more than a lookup. */
    HANDFUL(32),
    /** All members too, if they are few. */
    EVERYTHING(250);

    private final int mostRows;

    Scope(int mostRows) {
      this.mostRows = mostRows;
    }

    /** A target with more rows than this is not read whole. */
    public int mostRows() {
      return mostRows;
    }
  }
}
