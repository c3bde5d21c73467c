package io.tallygate.store;

import io.tallygate.postgres.Database;

/** The parts of the record, wired to one database. All are safe from any thread. */
public record Ledger(
    Database database,
    Store store,
    Reader reader,
    DeadLetters deadLetters,
    Repairs repairs,
    Epochs epochs) {

  public static Ledger on(Database database) {
    var store = new Store(database);
    return new Ledger(
        database,
        store,
        new Reader(database),
        new DeadLetters(database, store),
        new Repairs(database),
        new Epochs(database));
  }
}
