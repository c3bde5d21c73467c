package io.tallygate.counters;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.counters.Answers.Certainty;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.Ledger;
import io.tallygate.model.Change;
import io.tallygate.model.Problem;
import io.tallygate.model.TargetQuery;
import io.tallygate.model.TargetQuery.Scope;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.model.TargetState;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Answers from PostgreSQL alone: while Redis is away, or where there is none.
 *
 * <p>PostgreSQL is kept from the crowd. An event loop has one group commit and one read out at a
 * time, equal reads are merged, and what cannot wait gets a 503.
 */
final class DirectPath {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(1000, 10_000);
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(3);

  private final Ledger ledger;
  private final Stamper stamper;
  private final Certainty certainty;
  private final Batcher<Errand> reads;
  private final Batcher<Errand> writes;

  DirectPath(Context context, Ledger ledger, Stamper stamper, Certainty certainty) {
    this.ledger = ledger;
    this.stamper = stamper;
    this.certainty = certainty;
    this.reads = new Batcher<>(context, LIMITS, Errand::size, this::send);
    this.writes = new Batcher<>(context, LIMITS, Errand::size, this::send);
  }

  void submit(Errand errand) {
    Batcher<Errand> queue = errand.writes() ? writes : reads;
    if (!queue.offer(errand.with(CacheFill.NONE))) {
      errand.refuse(Problem.OVERLOADED);
    }
  }

  private Future<?> send(List<Errand> batch) {
    List<Errand> errands = Errand.merge(Errand.refuseOverdue(batch));
    Meters.DIRECT_BATCHES.record(errands.stream().mapToInt(Errand::size).sum());
    List<Change> changes = errands.stream().flatMap(errand -> errand.changes().stream()).toList();
    Future<List<WriteResult>> stored =
        ledger
            .store()
            .store(changes, ChangeSource.DIRECT)
            .compose(results -> makeRefusalsFinal(changes, results).map(results));
    Future<List<TargetSnapshot>> read =
        stored.compose(
            done -> ledger.reader().read(Lists.transform(errands, DirectPath::question)));
    return Deadline.within(ANSWER_LIMIT, read)
        .onSuccess(snapshot -> answerAll(errands, snapshot, stored.result()))
        .onFailure(failure -> errands.forEach(errand -> errand.refuse(Answers.NO_STORE)))
        .otherwiseEmpty();
  }

  /**
   * A change that fell back from Redis may have reached it too, and must not be stored from there.
   */
  private Future<?> makeRefusalsFinal(List<Change> changes, List<WriteResult> results) {
    if (certainty == Certainty.SURE) {
      return succeededFuture();
    }
    return ledger
        .deadLetters()
        .makeFinal(
            IntStream.range(0, changes.size())
                .filter(i -> !results.get(i).reason().isEmpty())
                .mapToObj(changes::get)
                .toList());
  }

  private static TargetQuery question(Errand errand) {
    return new TargetQuery(errand.target(), Scope.COUNTS, new HashSet<>(errand.users()), Set.of());
  }

  private void answerAll(
      List<Errand> errands, List<TargetSnapshot> snapshot, List<WriteResult> results) {
    int first = 0;
    for (int i = 0; i < errands.size(); i++) {
      List<Change> changes = errands.get(i).changes();
      List<WriteResult> own = results.subList(first, first + changes.size());
      if (snapshot.get(i).movedTo() != null) {
        errands.get(i).tickets().forEach(Ticket::showWhole);
      }
      answer(errands.get(i), before(snapshot.get(i), changes, own), own.iterator());
      first += changes.size();
    }
  }

  /** The facts were read after the commit, so the changes are taken back out of them. */
  private static TargetState before(
      TargetSnapshot after, List<Change> changes, List<WriteResult> results) {
    var state = new TargetState();
    requireNonNull(after.counts())
        .forEach(count -> state.addToCount(count.counter(), count.value()));
    after.members().users().forEach(state::setReactions);
    for (int i = changes.size() - 1; i >= 0; i--) {
      state.undo(changes.get(i), results.get(i));
    }
    return state;
  }

  private void answer(Errand errand, TargetState state, Iterator<WriteResult> results) {
    for (Ticket ticket : errand.tickets()) {
      Change change = ticket.change();
      WriteResult result =
          change == null ? WriteResult.of(WriteStatus.UNCHANGED, null) : results.next();
      if (change != null) {
        state.apply(change, result);
      }
      if (stamper.overtake(ticket, result)) {
        submit(Errand.of(ticket));
      } else {
        ticket.answer(Answers.to(ticket.request(), result.status(), state, certainty));
      }
    }
  }
}
