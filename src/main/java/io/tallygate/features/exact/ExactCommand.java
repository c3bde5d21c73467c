package io.tallygate.features.exact;

import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.model.Actor;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.TargetAccess;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A request to an exact counter. {@code user} is the acting user, or empty if there is none. */
record ExactCommand(CounterKey counterKey, String user, Actor actor, Action action)
    implements ExactWrite, GroupCommit.SingleWrite {
  sealed interface Action {}

  sealed interface OnReservation extends Action {
    String id();
  }

  record Show() implements Action {}

  /** A value that is absent stays as it is. A {@code maxPerUser} of 0 lifts the cap. */
  record Configure(OptionalLong total, OptionalLong maxPerUser, OptionalLong ifRevision)
      implements Action {}

  record Add(long delta, String key) implements Action {}

  record Reserve(String id, long amount, Duration ttl) implements OnReservation {}

  record ShowReservation(String id) implements OnReservation {}

  /** Confirms or cancels a reservation. */
  record End(String id, ExactResult.State state) implements OnReservation {}

  @Override
  public @Nullable ChangeStatus refusalBy(TargetAccess access) {
    return access.refusalOf(actor);
  }

  @Override
  public List<ExactCommand> commands() {
    return List.of(this);
  }

  /** The fingerprint of the user for whom it reserves, or 0. */
  long buyer() {
    return action instanceof Reserve ? actor.user() : 0;
  }

  /** The id of the reservation, or empty if the command concerns none. */
  String reservation() {
    return action instanceof OnReservation on ? on.id() : "";
  }

  /** The idempotency key, or empty if the command is not an increment. */
  String key() {
    return action instanceof Add add ? add.key() : "";
  }
}
