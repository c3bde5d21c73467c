package io.tallygate.counters.drain;

import com.google.common.collect.Iterables;
import io.tallygate.counters.cache.DrainBatch;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.DeferredChangeStore;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import java.util.function.Consumer;

/** Stores a batch from a stream in PostgreSQL. It is safe to store the same batch again. */
final class BatchStore {
  private final DeadLetterStore deadLetters;
  private final DeferredChangeStore deferred;

  BatchStore(Database database, ChangeStore store) {
    this.deadLetters = new DeadLetterStore(database, store);
    this.deferred = new DeferredChangeStore(database, deadLetters);
  }

  /**
   * Leaves out the changes whose callers have been told that they were refused.
   *
   * @param onIncomplete gets each target whose rows still lack one of the batch's changes
   */
  Future<?> store(DrainBatch batch, ChangeSource source, Consumer<Target> onIncomplete) {
    return deadLetters
        .finalRefusalsSince(batch.firstSentAt())
        .map(refusedAt -> batch.changesExcept(refusedAt, onIncomplete))
        .compose(changes -> deferred.storeOrDefer(changes, source, batch.lastSentAt()))
        .onSuccess(
            unstored ->
                Iterables.concat(unstored.refused(), unstored.deferred())
                    .forEach(change -> onIncomplete.accept(change.target())));
  }
}
