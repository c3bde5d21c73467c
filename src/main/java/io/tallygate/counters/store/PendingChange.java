package io.tallygate.counters.store;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.WriteResult;
import org.jspecify.annotations.Nullable;

/** A change that is being stored. It gets its result once its row has been read or written. */
final class PendingChange<C extends Change> {
  private final C change;
  private @Nullable WriteResult result;

  PendingChange(C change) {
    this.change = change;
  }

  C change() {
    return change;
  }

  void setResult(WriteResult known) {
    result = known;
  }

  WriteResult result() {
    return requireNonNull(result);
  }
}
