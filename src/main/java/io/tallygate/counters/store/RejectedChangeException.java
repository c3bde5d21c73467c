package io.tallygate.counters.store;

import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.vertx.pgclient.PgException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A transaction failed because of one of its changes, so repeating it would not help. */
final class RejectedChangeException extends RuntimeException {
  /** SQLSTATE classes: bad data, a broken constraint, a limit on size, an error from a trigger. */
  private static final Set<String> CONTENT_ERRORS = Set.of("22", "23", "54", "P0");

  private final ChangeStatus status;

  private RejectedChangeException(ChangeStatus status, String reason) {
    super(reason, null, false, false);
    this.status = status;
  }

  static RejectedChangeException overflow() {
    return new RejectedChangeException(ChangeStatus.OVERFLOW, "the count would leave its range");
  }

  static RejectedChangeException tooOld() {
    return new RejectedChangeException(
        ChangeStatus.REFUSED,
        "it is older than the purge floor, so it cannot be told from a repeat");
  }

  /** Returns null if the failure is an outage, which says nothing about the changes. */
  static @Nullable RejectedChangeException from(Throwable failure) {
    if (failure instanceof PgException error
        && CONTENT_ERRORS.contains(error.getSqlState().substring(0, 2))) {
      // Citus passes on only the message, where the name has a suffix for the shard.
      return error.getErrorMessage().contains("count_in_range")
          ? overflow()
          : new RejectedChangeException(ChangeStatus.REFUSED, error.getErrorMessage());
    }
    return failure instanceof RejectedChangeException rejection ? rejection : null;
  }

  ChangeResult result() {
    return new ChangeResult(status, null, String.valueOf(getMessage()));
  }
}
