package io.tallygate.counters.replay;

import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.DeferredChangeStore;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;

/**
 * Stores retained batches straight in PostgreSQL. One event loop's partitions share it and take
 * turns, so that replays leave database connections for callers.
 */
public final class Replayer {
  private final Database database;
  private final DeadLetterStore deadLetters;
  private final DeferredChangeStore store;
  private boolean busy;

  public Replayer(Database database, DeadLetterStore deadLetters) {
    this.database = database;
    this.deadLetters = deadLetters;
    this.store = new DeferredChangeStore(database, deadLetters);
  }

  boolean isDatabaseUp() {
    return database.isUp();
  }

  boolean isBusy() {
    return busy;
  }

  /** Returns the changes that PostgreSQL refused. */
  Future<List<Change>> replay(List<RetainedBatch> batches) {
    List<Change> changes = batches.stream().flatMap(batch -> batch.changes().stream()).toList();
    busy = true;
    return store
        .storeOrDefer(changes, ChangeSource.DIRECT, Micros.now())
        .onSuccess(
            unstored -> batches.forEach(batch -> batch.timeOutWaitersOf(unstored.deferred())))
        .compose(unstored -> makeRefusalsFinal(batches, unstored.refused()).map(unstored.refused()))
        .andThen(ended -> busy = false);
  }

  /** A durable write is about to be told that it was refused, so nothing may store it later. */
  private Future<?> makeRefusalsFinal(List<RetainedBatch> batches, List<Change> refused) {
    return deadLetters.makeFinal(
        batches.stream()
            .flatMap(RetainedBatch::awaitedChanges)
            .filter(Set.copyOf(refused)::contains)
            .toList());
  }
}
