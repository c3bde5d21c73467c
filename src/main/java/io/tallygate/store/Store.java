package io.tallygate.store;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.tallygate.model.Change;
import io.tallygate.model.Change.Addition;
import io.tallygate.model.Change.Tap;
import io.tallygate.model.Identity;
import io.tallygate.model.Movement;
import io.tallygate.model.Outcome;
import io.tallygate.model.Verdict;
import io.tallygate.postgres.Database;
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
public final class Store {
  /** SQLSTATEs: a row that was guessed to be absent is there, or is being written. */
  private static final Set<String> WRONG_GUESS = Set.of("23505", "55P03");

  private final Database database;

  private final Journal journal;
  private final TransactionSizer sizer = new TransactionSizer();

  public Store(Database database, Journal journal) {
    this.database = database;
    this.journal = journal;
  }

  /** The most changes that one transaction stores now. More are stored in several. */
  public int transactionLimit() {
    return sizer.limit();
  }

  /** Whether a transaction failed for what it tried to write, and not for an outage. */
  public static boolean isAboutContent(Throwable failure) {
    return Unacceptable.behind(failure) != null;
  }

  /**
   * Stores the changes, and returns the outcome of each. One that PostgreSQL refuses is left out
   * and the others go on. It fails only in an outage, which may leave some of them stored.
   */
  public Future<List<Outcome>> store(List<Change> changes, Source source) {
    if (changes.isEmpty()) {
      return succeededFuture(List.of());
    }
    if (changes.size() > sizer.limit()) {
      return storeInHalves(changes, source);
    }
    Source careful = source.withoutGuesses();
    return attempt(changes, source)
        .recover(
            failure -> isWrongGuess(failure) ? attempt(changes, careful) : failedFuture(failure))
        .recover(failure -> isolate(failure, changes, careful));
  }

  private Future<List<Outcome>> attempt(List<Change> changes, Source source) {
    var spent = Stopwatch.createStarted();
    return database
        .transaction(
            transaction -> {
              Future<Journal> shared =
                  (source.cause() == Source.Cause.IMPORT ? Journal.NONE : journal)
                      .ofAllGateways(transaction);
              Future<Bygones> bygones = Bygones.among(transaction, changes, source);
              return Future.all(shared, bygones)
                  .compose(
                      read ->
                          write(transaction, changes, source, bygones.result(), shared.result()));
            })
        .andThen(ended -> sizer.record(changes.size(), spent.elapsed(), ended.succeeded()));
  }

  private static boolean isWrongGuess(Throwable failure) {
    return failure instanceof PgException error && WRONG_GUESS.contains(error.getSqlState());
  }

  /** Halves the changes until the one that is refused stands alone. */
  private Future<List<Outcome>> isolate(Throwable failure, List<Change> changes, Source source) {
    Unacceptable refusal = Unacceptable.behind(failure);
    if (refusal == null) {
      return failedFuture(failure);
    }
    if (changes.size() == 1) {
      return succeededFuture(List.of(refusal.outcome()));
    }
    return storeInHalves(changes, source);
  }

  private Future<List<Outcome>> storeInHalves(List<Change> changes, Source source) {
    int half = changes.size() / 2;
    return store(changes.subList(0, half), source)
        .compose(
            first ->
                store(changes.subList(half, changes.size()), source)
                    .map(second -> Stream.concat(first.stream(), second.stream()).toList()));
  }

  private static Future<List<Outcome>> write(
      SqlClient transaction,
      List<Change> changes,
      Source source,
      Bygones bygones,
      Journal journal) {
    boolean live = source.cause() == Source.Cause.CALLER;
    var reactions = new ReactionRows(journal.trending());
    var keys = new KeyRows();
    var serials = new SerialRows();
    var judged = new ArrayList<Judged<?>>(changes.size());
    for (Change change : changes) {
      if (bygones.include(change)) {
        judged.add(bygones.drop(change));
      } else if (change instanceof Tap tap) {
        judged.add(reactions.add(tap, source.firstTaps().test(tap)));
      } else if (change instanceof Addition given) {
        Addition addition = bygones.withoutErasedUser(given);
        judged.add(
            addition.identity() instanceof Identity.Key key
                ? keys.add(addition, key)
                : serials.add(addition, (Identity.Serial) addition.identity()));
      }
    }
    return reactions
        .write(transaction)
        .compose(written -> keys.write(transaction))
        .compose(written -> serials.write(transaction))
        .compose(written -> moveCounts(transaction, judged, source.witness()))
        .compose(
            moved ->
                (live
                        ? journal.write(transaction, followed(judged, journal))
                        : journal.writeGains(transaction, reactions.undoneGains()))
                    .mapEmpty())
        .compose(
            journalled ->
                Repairs.mark(transaction, Lists.transform(changes, Change::target), source.epoch()))
        .map(floor -> outcomes(judged, live ? floor : 0));
  }

  private static Future<?> moveCounts(
      SqlClient transaction, List<Judged<?>> judged, Source.Witness witness) {
    var counts = new CountRows(witness);
    judged.forEach(each -> counts.add(each.change(), each.outcome()));
    return counts.write(transaction);
  }

  private static List<Movement> followed(List<Judged<?>> judged, Journal journal) {
    if (journal.isEmpty()) {
      return List.of();
    }
    var movements = new ArrayList<Movement>();
    for (Judged<?> each : judged) {
      Change change = each.change();
      each.outcome()
          .moves(
              change,
              (counter, delta) -> {
                if (journal.follows(counter)) {
                  movements.add(
                      new Movement(change.target(), counter, change.user(), delta, change.at()));
                }
              });
    }
    return movements;
  }

  /** The floor is read after the rows, so it covers whatever a purge took from under them. */
  private static List<Outcome> outcomes(List<Judged<?>> judged, long floor) {
    var outcomes = new ArrayList<Outcome>(judged.size());
    for (Judged<?> each : judged) {
      if (each.change().at() < floor && each.outcome().verdict() != Verdict.DROPPED) {
        throw Unacceptable.tooOld();
      }
      outcomes.add(each.outcome());
    }
    return outcomes;
  }
}
