package io.tallygate.ops.targets;

import com.google.common.collect.Lists;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.TargetGuard;
import io.tallygate.model.Actor;
import io.tallygate.model.Change;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.Counter;
import io.tallygate.model.Fingerprints;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Stores reactions that a merge has given another target or another user. It is safe to repeat. */
public final class ReactionMover {
  private final Database database;
  private final ChangeStore store;
  private final Fingerprints fingerprints;
  private final TargetType userType;
  private final Set<Integer> notForOwners;

  public ReactionMover(
      Database database, ChangeStore store, Fingerprints fingerprints, TypeRegistry types) {
    this.database = database;
    this.store = store;
    this.fingerprints = fingerprints;
    this.userType = types.userType();
    this.notForOwners =
        types
            .counters()
            .filter(counter -> !counter.options().self())
            .map(Counter::id)
            .collect(Collectors.toSet());
  }

  /**
   * Each reaction keeps its version, so a user's later one stands. One that would break {@code
   * self: false} is left out.
   */
  public Future<?> store(List<ReactionChange> moved) {
    return database
        .run(client -> TargetGuard.read(client, Lists.transform(moved, ReactionChange::target)))
        .map(
            targets ->
                moved.stream()
                    .<Change>map(each -> each)
                    .filter(each -> !isOwn(each, targets))
                    .toList())
        .compose(allowed -> store.store(allowed, ChangeSource.direct(Cause.MERGE, tap -> false)))
        .map(ReactionMover::requireAccepted);
  }

  private boolean isOwn(Change tap, TargetGuard targets) {
    if (!notForOwners.contains(tap.counter())) {
      return false;
    }
    return tap.target().type() == userType.id()
        ? tap.target().id().equals(tap.user())
        : targets.accessOf(tap.target()).isOwnedBy(Actor.of(fingerprints.of(tap.user())));
  }

  /** The job must not go on to remove a reaction that has not arrived. */
  public static List<ChangeResult> requireAccepted(List<ChangeResult> results) {
    for (ChangeResult result : results) {
      if (!result.status().accepted()) {
        throw new UnavailableException(
            "PostgreSQL refused to change a reaction: " + result.reason());
      }
    }
    return results;
  }
}
