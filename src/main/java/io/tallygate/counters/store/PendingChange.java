package io.tallygate.counters.store;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.WriteResult;
import org.jspecify.annotations.Nullable;

/** A change within a transaction, and its outcome once the rows have told it. */
final class PendingChange<C extends Change> {
  private final C change;
  private @Nullable WriteResult result;

  PendingChange(C change) {
    this.change = change;
  }

  C change() {
    return change;
  }

  void setResult(WriteResult decided) {
    result = decided;
  }

  WriteResult result() {
    return requireNonNull(result);
  }
}
