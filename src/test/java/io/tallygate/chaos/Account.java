package io.tallygate.chaos;

/** What the writes of one kind allow PostgreSQL to hold. */
interface Account<W extends Write> {
  void record(W write, Fate fate);

  void check(Stored stored, Findings findings);
}
