package io.tallygate.ops.targets;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.TargetGuard;
import io.tallygate.model.Actor;
import io.tallygate.model.Change;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Counter;
import io.tallygate.model.Fingerprints;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stores the reactions that a merge gives to another target or user, and removes reactions. Both
 * are safe to repeat.
 */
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
   * Stores copies of rows of reactions. Each keeps its version, so a user's later one stands. One
   * that would break {@code self: false} is left out.
   *
   * @param rows have the columns {@code at}, {@code version} and {@code in_history}
   * @param copy makes a row's tap at a given time
   */
  public Future<?> copy(List<Row> rows, BiFunction<Row, Long, ReactionChange> copy) {
    Map<Boolean, List<ReactionChange>> byHistory =
        rows.stream()
            .collect(
                Collectors.partitioningBy(
                    row -> row.getBoolean("in_history"),
                    Collectors.flatMapping(
                        row -> timesOf(row).map(at -> copy.apply(row, at)), Collectors.toList())));
    return store(requireNonNull(byHistory.get(true)), Cause.MERGE)
        .compose(
            stored -> store(requireNonNull(byHistory.get(false)), Cause.MERGE_WITHOUT_HISTORY));
  }

  /** The tap that made a reaction dates it in lists and gains. Its latest repeat is its version. */
  private static Stream<Long> timesOf(Row row) {
    long version = row.getLong("version");
    return Stream.of(Math.min(row.getLong("at"), version), version).distinct();
  }

  private Future<?> store(List<ReactionChange> moved, Cause cause) {
    return database
        .run(client -> TargetGuard.read(client, Lists.transform(moved, ReactionChange::target)))
        .map(
            targets ->
                moved.stream()
                    .<Change>map(each -> each)
                    .filter(each -> !isOwn(each, targets))
                    .toList())
        .compose(allowed -> store.store(allowed, ChangeSource.direct(cause, tap -> false)))
        .map(ReactionMover::requireAccepted);
  }

  /**
   * Stores a page of removals, for work that takes a user's first reactions until none is left. A
   * removal is dropped while its target is being deleted or merged. Its row is then found again,
   * until that job has dealt with it.
   */
  public Future<Page> remove(List<Change> removals, int pageSize) {
    return store
        .store(removals, ChangeSource.direct(Cause.ERASE, tap -> false))
        .map(ReactionMover::requireAccepted)
        .map(
            results ->
                results.stream().filter(each -> each.status() != ChangeStatus.DROPPED).count())
        .compose(
            removed ->
                removed < removals.size()
                    ? Page.of(removed, false).afterPause()
                    : Future.succeededFuture(Page.of(removed, removed < pageSize)));
  }

  private boolean isOwn(Change tap, TargetGuard targets) {
    if (!notForOwners.contains(tap.counter())) {
      return false;
    }
    return tap.target().type() == userType.id()
        ? tap.target().id().equals(tap.user())
        : targets.accessOf(tap.target()).isOwnedBy(Actor.of(fingerprints.of(tap.user())));
  }

  /** A job must not go on as if a refused change had been made. */
  private static List<ChangeResult> requireAccepted(List<ChangeResult> results) {
    for (ChangeResult result : results) {
      if (!result.status().accepted()) {
        throw new UnavailableException(
            "PostgreSQL refused to change a reaction: " + result.reason());
      }
    }
    return results;
  }
}
