package io.tallygate.counters.store;

import io.tallygate.platform.postgres.Database;

/** The parts of the record, wired to one database. All are safe from any thread. */
public record Ledger(
    Database database,
    ChangeListeners journal,
    ChangeStore store,
    SnapshotReader reader,
    DeadLetterStore deadLetters,
    InvalidationOutbox repairs,
    EpochStore epochs) {

  public static Ledger on(Database database, ChangeListeners listeners) {
    var store = new ChangeStore(database, listeners);
    return new Ledger(
        database,
        listeners,
        store,
        new SnapshotReader(database),
        new DeadLetterStore(database, store),
        new InvalidationOutbox(database),
        new EpochStore(database));
  }
}
