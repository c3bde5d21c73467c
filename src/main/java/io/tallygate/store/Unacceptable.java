package io.tallygate.store;

import io.tallygate.model.Outcome;
import io.tallygate.model.Verdict;
import io.vertx.pgclient.PgException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A transaction failed for what one of its changes says. Trying the same again would not help. */
final class Unacceptable extends RuntimeException {
  /** SQLSTATE classes: bad data, a broken constraint, a limit on size, an error from a trigger. */
  private static final Set<String> ABOUT_CONTENT = Set.of("22", "23", "54", "P0");

  private final Verdict verdict;

  private Unacceptable(Verdict verdict, String reason) {
    super(reason, null, false, false);
    this.verdict = verdict;
  }

  static Unacceptable overflow() {
    return new Unacceptable(Verdict.OVERFLOW, "the count would leave its range");
  }

  static Unacceptable tooOld() {
    return new Unacceptable(
        Verdict.REFUSED, "it is older than the purge floor, so it cannot be told from a repeat");
  }

  /** Returns null if the failure is an outage, and says nothing about the changes. */
  static @Nullable Unacceptable behind(Throwable failure) {
    if (failure instanceof PgException error
        && ABOUT_CONTENT.contains(error.getSqlState().substring(0, 2))) {
      return "count_in_range".equals(error.getConstraint())
          ? overflow()
          : new Unacceptable(Verdict.REFUSED, error.getErrorMessage());
    }
    return failure instanceof Unacceptable unacceptable ? unacceptable : null;
  }

  Outcome outcome() {
    return new Outcome(verdict, null, String.valueOf(getMessage()));
  }
}
