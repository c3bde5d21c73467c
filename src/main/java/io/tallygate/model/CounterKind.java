package io.tallygate.model;

/** What a counter counts. Reactions and tallies go to Redis first, the others to PostgreSQL. */
public enum CounterKind {
  REACTION,
  TALLY,
  EXACT,
  COMMENTS,
  /** Derived from other counters, and never written by a caller. */
  ROLLUP
}
