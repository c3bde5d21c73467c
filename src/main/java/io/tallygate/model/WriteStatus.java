package io.tallygate.model;

/** What a store made of one change. */
public enum WriteStatus {
  CHANGED,
  /** A repeat, or an addition of zero. */
  UNCHANGED,
  /** A later tap, with another choice, stands. */
  SUPERSEDED,
  /** It is from before its user was erased, or before a removal that has been purged. */
  DROPPED,
  /** The key came before with another delta. */
  KEY_REUSED,
  /** The count would leave its range. */
  OVERFLOW,
  /** PostgreSQL will not take it, for another reason than its count. */
  REFUSED;

  /** Whether the caller is told that the write succeeded. */
  public boolean accepted() {
    return this == CHANGED || this == UNCHANGED || this == SUPERSEDED || this == DROPPED;
  }
}
