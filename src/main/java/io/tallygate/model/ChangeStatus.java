package io.tallygate.model;

/** How Redis or PostgreSQL handled one change. */
public enum ChangeStatus {
  CHANGED,
  /** It is a repeat, or an increment of zero. */
  UNCHANGED,
  /** It lost to a later tap with another choice. */
  SUPERSEDED,
  /** It is dated before its user's erasure, or is an import of a removed reaction. */
  DROPPED,
  /** Its idempotency key was used before with another delta. */
  KEY_REUSED,
  /** The count would leave its range. */
  OVERFLOW,
  /** PostgreSQL refused it for a reason other than the range of its count. */
  REFUSED;

  /** Whether the caller is told that the write succeeded. */
  public boolean accepted() {
    return this == CHANGED || this == UNCHANGED || this == SUPERSEDED || this == DROPPED;
  }
}
