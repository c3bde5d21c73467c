package io.tallygate.counters.store;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.CountDelta;
import io.tallygate.model.IncrementId;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The one way into PostgreSQL for reactions and additions to tallies. The same changes leave the
 * same rows and counts, in any order and however often they are stored.
 *
 * <p>Counts move by what really happened to the rows, in the same transaction. Every transaction
 * takes its locks in one order (reactions, keys, serials, counts, each sorted), so none deadlocks.
 */
public final class ChangeStore {
  /** SQLSTATEs: a row that was guessed to be absent is there, or is being written. */
  private static final Set<String> WRONG_GUESS = Set.of("23505", "55P03");

  private final Database database;

  private final ChangeListeners listeners;
  private final TransactionSizer sizer = new TransactionSizer();

  public ChangeStore(Database database, ChangeListeners listeners) {
    this.database = database;
    this.listeners = listeners;
  }

  /** The most changes that one transaction stores now. More are stored in several. */
  public int transactionLimit() {
    return sizer.limit();
  }

  /** Whether a transaction failed for what it tried to write, and not for an outage. */
  public static boolean isRejection(Throwable failure) {
    return RejectedChangeException.from(failure) != null;
  }

  /**
   * Stores the changes, and returns the outcome of each. One that PostgreSQL refuses is left out
   * and the others go on. It fails only in an outage, which may leave some of them stored.
   */
  public Future<List<WriteResult>> store(List<Change> changes, ChangeSource source) {
    if (changes.isEmpty()) {
      return succeededFuture(List.of());
    }
    if (changes.size() > sizer.limit()) {
      return storeInHalves(changes, source);
    }
    ChangeSource careful = source.withoutGuesses();
    return attempt(changes, source)
        .recover(
            failure -> isWrongGuess(failure) ? attempt(changes, careful) : failedFuture(failure))
        .recover(failure -> isolate(failure, changes, careful));
  }

  private Future<List<WriteResult>> attempt(List<Change> changes, ChangeSource source) {
    var spent = Stopwatch.createStarted();
    return database
        .transaction(
            transaction -> {
              Future<ChangeListeners> shared =
                  (source.cause() == ChangeSource.Cause.IMPORT ? ChangeListeners.NONE : listeners)
                      .ofAllGateways(transaction);
              Future<ErasureFilter> erasures = ErasureFilter.load(transaction, changes, source);
              return Future.all(shared, erasures)
                  .compose(
                      read ->
                          write(transaction, changes, source, erasures.result(), shared.result()));
            })
        .andThen(ended -> sizer.record(changes.size(), spent.elapsed(), ended.succeeded()));
  }

  private static boolean isWrongGuess(Throwable failure) {
    return failure instanceof PgException error && WRONG_GUESS.contains(error.getSqlState());
  }

  /** Halves the changes until the one that is refused stands alone. */
  private Future<List<WriteResult>> isolate(
      Throwable failure, List<Change> changes, ChangeSource source) {
    RejectedChangeException refusal = RejectedChangeException.from(failure);
    if (refusal == null) {
      return failedFuture(failure);
    }
    if (changes.size() == 1) {
      return succeededFuture(List.of(refusal.outcome()));
    }
    return storeInHalves(changes, source);
  }

  private Future<List<WriteResult>> storeInHalves(List<Change> changes, ChangeSource source) {
    int half = changes.size() / 2;
    return store(changes.subList(0, half), source)
        .compose(
            first ->
                store(changes.subList(half, changes.size()), source)
                    .map(second -> Stream.concat(first.stream(), second.stream()).toList()));
  }

  private static Future<List<WriteResult>> write(
      SqlClient transaction,
      List<Change> changes,
      ChangeSource source,
      ErasureFilter erasures,
      ChangeListeners listeners) {
    boolean live = source.cause() == ChangeSource.Cause.CALLER;
    var reactions = new ReactionRows(listeners.trending());
    var keys = new IdempotencyKeyRows();
    var serials = new SerialNumberRows();
    var pending = new ArrayList<PendingChange<?>>(changes.size());
    for (Change change : changes) {
      if (erasures.drops(change)) {
        pending.add(erasures.drop(change));
      } else if (change instanceof ReactionChange tap) {
        pending.add(reactions.add(tap, source.isFirstReaction().test(tap)));
      } else if (change instanceof Increment given) {
        Increment increment = erasures.withoutErasedUser(given);
        pending.add(
            increment.id() instanceof IncrementId.IdempotencyKey key
                ? keys.add(increment, key)
                : serials.add(increment, (IncrementId.Serial) increment.id()));
      }
    }
    return reactions
        .write(transaction)
        .compose(written -> keys.write(transaction))
        .compose(written -> serials.write(transaction))
        .compose(written -> moveCounts(transaction, pending, source.totals()))
        .compose(
            moved ->
                (live
                        ? listeners.notify(transaction, followed(pending, listeners))
                        : listeners.notifyOfGains(transaction, reactions.undoneGains()))
                    .mapEmpty())
        .compose(
            journalled ->
                InvalidationOutbox.add(
                    transaction, Lists.transform(changes, Change::target), source.epoch()))
        .map(floor -> outcomes(pending, live ? floor : 0));
  }

  private static Future<?> moveCounts(
      SqlClient transaction, List<PendingChange<?>> pending, ChangeSource.TotalListener totals) {
    var counts = new CountRows(totals);
    pending.forEach(each -> counts.add(each.change(), each.result()));
    return counts.write(transaction);
  }

  private static List<CountDelta> followed(
      List<PendingChange<?>> pending, ChangeListeners listeners) {
    if (listeners.isEmpty()) {
      return List.of();
    }
    var deltas = new ArrayList<CountDelta>();
    for (PendingChange<?> each : pending) {
      Change change = each.change();
      each.result()
          .forEachDelta(
              change,
              (counter, delta) -> {
                if (listeners.follows(counter)) {
                  deltas.add(
                      new CountDelta(change.target(), counter, change.user(), delta, change.at()));
                }
              });
    }
    return deltas;
  }

  /** The floor is read after the rows, so it covers whatever a purge took from under them. */
  private static List<WriteResult> outcomes(List<PendingChange<?>> pending, long floor) {
    var results = new ArrayList<WriteResult>(pending.size());
    for (PendingChange<?> each : pending) {
      if (each.change().at() < floor && each.result().status() != WriteStatus.DROPPED) {
        throw RejectedChangeException.tooOld();
      }
      results.add(each.result());
    }
    return results;
  }
}
