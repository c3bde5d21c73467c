package io.tallygate.features.exact;

import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.groupcommit.GroupCommit;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * What is asked of an exact counter.
 *
 * @param user the acting user, or empty
 */
record Command(CounterKey counterKey, String user, Action action) implements GroupCommit.Write {
  sealed interface Action {}

  /** Concerns one reservation. */
  sealed interface OnReservation extends Action {
    String id();
  }

  record Show() implements Action {}

  record SetTotal(long total, OptionalLong ifRevision) implements Action {}

  record Add(long delta, String key) implements Action {}

  record Reserve(String id, long amount, Duration ttl) implements OnReservation {}

  record ShowReservation(String id) implements OnReservation {}

  /** Confirms or cancels. */
  record End(String id, CommandResult.State state) implements OnReservation {}

  /** Empty unless the order concerns a reservation. */
  String reservation() {
    return action instanceof OnReservation on ? on.id() : "";
  }

  /** Empty unless the order is an addition. */
  String key() {
    return action instanceof Add add ? add.key() : "";
  }
}
