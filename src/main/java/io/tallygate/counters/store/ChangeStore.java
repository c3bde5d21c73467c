package io.tallygate.counters.store;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.CountDelta;
import io.tallygate.model.IncrementId;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores reactions and tally increments in PostgreSQL. It is idempotent: the same changes leave the
 * same rows and counts, in any order and however often they are stored.
 *
 * <p>Counts are updated in the same transaction, by what really happened to the rows. To avoid
 * deadlocks, every transaction locks in one order: reactions, keys, serials and counts, each
 * sorted.
 */
public final class ChangeStore {
  /**
   * SQLSTATEs: a row that was guessed to be absent is there, or is being written. Citus reports
   * every failure of that insert as XX000.
   */
  private static final Set<String> WRONG_GUESS = Set.of("23505", "55P03", "XX000");

  private final Database database;

  private final ChangeListeners listeners;
  private final TransactionSizer sizer = new TransactionSizer();

  /** What a transaction reads before it writes. */
  private record Rules(
      ErasureFilter erasures,
      TargetGuard targets,
      ChangeListeners listeners,
      StaleQueue.Sources derived) {

    /** Returns the result of a change that must not be stored, or else null. */
    @Nullable ChangeResult verdictOn(Change change, ChangeSource source) {
      ChangeResult ofTarget = targets.verdictOn(change, source);
      return ofTarget == null ? erasures.verdictOn(change) : ofTarget;
    }
  }

  public ChangeStore(Database database, ChangeListeners listeners) {
    this.database = database;
    this.listeners = listeners;
  }

  public ChangeListeners listeners() {
    return listeners;
  }

  /** How many changes one transaction may store at present. A longer list is split. */
  public int transactionLimit() {
    return sizer.limit();
  }

  /** Whether a transaction failed because of its content, rather than because of an outage. */
  public static boolean isRejection(Throwable failure) {
    return RejectedChangeException.from(failure) != null;
  }

  /**
   * Stores the changes, and returns a result for each. If PostgreSQL refuses one, the others are
   * still stored. The future fails only in an outage, which may leave some of them stored.
   */
  public Future<List<ChangeResult>> store(List<Change> changes, ChangeSource source) {
    if (changes.isEmpty()) {
      return succeededFuture(List.of());
    }
    if (changes.size() > sizer.limit()) {
      return inHalves(changes, half -> store(half, source));
    }
    ChangeSource careful = source.withoutGuesses();
    return attempt(changes, source)
        .recover(
            failure -> isWrongGuess(failure) ? attempt(changes, careful) : failedFuture(failure))
        .recover(failure -> isolate(failure, changes, careful));
  }

  private Future<List<ChangeResult>> attempt(List<Change> changes, ChangeSource source) {
    var spent = Stopwatch.createStarted();
    return database
        .transaction(transaction -> filterAndWrite(transaction, changes, source))
        .andThen(ended -> sizer.record(changes.size(), spent.elapsed(), ended.succeeded()));
  }

  private static boolean isWrongGuess(Throwable failure) {
    return failure instanceof PgException error && WRONG_GUESS.contains(error.getSqlState());
  }

  /** Splits the changes again and again, until the one that PostgreSQL refuses is alone. */
  private Future<List<ChangeResult>> isolate(
      Throwable failure, List<Change> changes, ChangeSource source) {
    RejectedChangeException rejection = RejectedChangeException.from(failure);
    if (rejection == null) {
      return failedFuture(failure);
    }
    return changes.size() == 1
        ? succeededFuture(List.of(rejection.result()))
        : inHalves(changes, half -> store(half, source));
  }

  /** Does the work for the first half of the items, then for the rest, and joins the results. */
  public static <T, R> Future<List<R>> inHalves(
      List<T> items, Function<List<T>, Future<List<R>>> work) {
    int half = items.size() / 2;
    Future<List<R>> first = work.apply(items.subList(0, half));
    return first
        .compose(done -> work.apply(items.subList(half, items.size())))
        .map(second -> Stream.concat(first.result().stream(), second.stream()).toList());
  }

  private Future<List<ChangeResult>> filterAndWrite(
      SqlClient transaction, List<Change> changes, ChangeSource source) {
    boolean imported = source.cause().isFromFile();
    Future<?> locked =
        Future.all(
            imported ? StartingValueRows.lock(transaction) : succeededFuture(),
            WriterLock.share(transaction, imported));
    Future<ChangeListeners> all =
        (imported ? ChangeListeners.NONE : listeners).ofAllGateways(transaction);
    Future<ErasureFilter> erasures = ErasureFilter.load(transaction, changes, source);
    Future<TargetGuard> guard =
        TargetGuard.read(transaction, Lists.transform(changes, Change::target));
    Future<StaleQueue.Sources> derived = StaleQueue.Sources.read(transaction);
    return Future.all(locked, all, erasures, guard, derived)
        .map(read -> new Rules(erasures.result(), guard.result(), all.result(), derived.result()))
        .compose(rules -> write(transaction, changes, source, rules));
  }

  private static Future<List<ChangeResult>> write(
      SqlClient transaction, List<Change> changes, ChangeSource source, Rules rules) {
    ErasureFilter erasures = rules.erasures();
    ChangeListeners listeners =
        source.cause() == Cause.MERGE_WITHOUT_HISTORY
            ? rules.listeners().withoutHistory()
            : rules.listeners();
    boolean fromCallers = source.cause() == Cause.CALLER;
    var reactions = new ReactionRows(listeners, source.cause().isFromFile());
    var keys = new IdempotencyKeyRows();
    var serials = new UnkeyedIncrementRows();
    var pending = new ArrayList<ChangeInTransaction<?>>(changes.size());
    var stored = new ArrayList<ChangeInTransaction<?>>(changes.size());
    for (Change change : changes) {
      ChangeResult verdict = rules.verdictOn(change, source);
      if (verdict != null) {
        pending.add(ChangeInTransaction.decided(change, verdict));
        continue;
      }
      if (change instanceof ReactionChange tap) {
        stored.add(reactions.add(tap, source.isFirstReaction().test(tap)));
      } else if (change instanceof Increment given) {
        Increment increment = erasures.withoutErasedUser(given);
        stored.add(
            increment.id() instanceof IdempotencyKey key
                ? keys.add(increment, key)
                : serials.add(increment, (IncrementId.Serial) increment.id()));
      }
      pending.add(stored.get(stored.size() - 1));
    }
    List<Target> targets = Lists.transform(stored, each -> each.change().target());
    return reactions
        .write(transaction)
        .compose(written -> keys.write(transaction))
        .compose(written -> serials.write(transaction))
        .compose(written -> new CountRows(stored, source).write(transaction))
        .compose(
            written ->
                switch (source.cause()) {
                  case CALLER ->
                      listeners.notify(transaction, deltasOf(pending, listeners)).mapEmpty();
                  case IMPORT -> StartingValueRows.lower(transaction, pending).mapEmpty();
                  case MERGE, MERGE_WITHOUT_HISTORY -> {
                    List<CountDelta> moved = deltasOf(pending, listeners);
                    yield listeners.notifyOfGains(transaction, moved, moved).mapEmpty();
                  }
                  case RESTORE -> succeededFuture();
                  case ERASE -> reactions.takeBackGains(transaction).mapEmpty();
                })
        .compose(notified -> rules.derived().add(transaction, stored))
        .compose(queued -> InvalidationOutbox.add(transaction, targets, source.epoch(), true))
        .map(purgeFloor -> results(pending, fromCallers ? purgeFloor : 0));
  }

  private static List<CountDelta> deltasOf(
      List<ChangeInTransaction<?>> pending, ChangeListeners listeners) {
    if (listeners.isEmpty()) {
      return List.of();
    }
    var deltas = new ArrayList<CountDelta>();
    for (ChangeInTransaction<?> each : pending) {
      Change change = each.change();
      ChangeResult.DeltaConsumer collect =
          (counter, delta) ->
              deltas.add(
                  new CountDelta(change.target(), counter, change.user(), delta, change.at()));
      each.result().forEachDelta(change, collect);
    }
    return deltas;
  }

  /**
   * Rejects a change from before the purge floor, because the row that would show it to be a repeat
   * may be gone. The floor is read after the rows, so it also covers a purge that ran meanwhile.
   */
  private static List<ChangeResult> results(List<ChangeInTransaction<?>> pending, long floor) {
    var results = new ArrayList<ChangeResult>(pending.size());
    for (ChangeInTransaction<?> each : pending) {
      if (each.change().at() < floor && each.result().status() != ChangeStatus.DROPPED) {
        throw RejectedChangeException.tooOld();
      }
      results.add(each.result());
    }
    return results;
  }
}
