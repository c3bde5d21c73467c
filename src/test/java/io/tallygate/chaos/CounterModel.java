package io.tallygate.chaos;

/**
 * A model of one kind of counter: from the writes that were sent, it knows what PostgreSQL may
 * hold.
 */
interface CounterModel<W extends Write> {
  void record(W write, ClientOutcome outcome);

  void check(StoredState stored, Violations violations);
}
