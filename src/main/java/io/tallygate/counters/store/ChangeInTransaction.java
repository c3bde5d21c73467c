package io.tallygate.counters.store;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import org.jspecify.annotations.Nullable;

/** A change that is being stored. It gets its result once its row has been read or written. */
final class ChangeInTransaction<C extends Change> {
  private final C change;
  private @Nullable ChangeResult result;

  ChangeInTransaction(C change) {
    this.change = change;
  }

  /** A change that gets no row. */
  static ChangeInTransaction<Change> decided(Change change, ChangeResult result) {
    var pending = new ChangeInTransaction<>(change);
    pending.setResult(result);
    return pending;
  }

  C change() {
    return change;
  }

  void setResult(ChangeResult known) {
    result = known;
  }

  ChangeResult result() {
    return requireNonNull(result);
  }
}
