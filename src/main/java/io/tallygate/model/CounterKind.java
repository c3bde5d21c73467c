package io.tallygate.model;

/** What a counter counts, which decides the store that judges its writes. */
public enum CounterKind {
  REACTION,
  TALLY,
  EXACT,
  COMMENTS
}
