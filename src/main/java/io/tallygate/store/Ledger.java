package io.tallygate.store;

import io.tallygate.postgres.Database;

/** The parts of the record, wired to one database. All are safe from any thread. */
public record Ledger(
    Database database,
    Journal journal,
    Store store,
    Reader reader,
    DeadLetters deadLetters,
    Repairs repairs,
    Epochs epochs) {

  public static Ledger on(Database database, Journal journal) {
    var store = new Store(database, journal);
    return new Ledger(
        database,
        journal,
        store,
        new Reader(database),
        new DeadLetters(database, store),
        new Repairs(database),
        new Epochs(database));
  }
}
