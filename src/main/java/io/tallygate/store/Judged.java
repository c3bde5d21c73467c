package io.tallygate.store;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Outcome;
import org.jspecify.annotations.Nullable;

/** A change within a transaction, and its outcome once the rows have told it. */
final class Judged<C extends Change> {
  private final C change;
  private @Nullable Outcome outcome;

  Judged(C change) {
    this.change = change;
  }

  C change() {
    return change;
  }

  void decide(Outcome decided) {
    outcome = decided;
  }

  Outcome outcome() {
    return requireNonNull(outcome);
  }
}
