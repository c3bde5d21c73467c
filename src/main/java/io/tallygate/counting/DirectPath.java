package io.tallygate.counting;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.cache.Evidence;
import io.tallygate.counting.Answers.Certainty;
import io.tallygate.metrics.Meters;
import io.tallygate.model.Change;
import io.tallygate.model.Facts;
import io.tallygate.model.Outcome;
import io.tallygate.model.Problem;
import io.tallygate.model.Question;
import io.tallygate.model.Question.Scope;
import io.tallygate.model.TargetState;
import io.tallygate.model.Verdict;
import io.tallygate.store.Ledger;
import io.tallygate.store.Source;
import io.tallygate.support.Batcher;
import io.tallygate.support.Deadline;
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
    if (!queue.offer(errand.with(Evidence.NONE))) {
      errand.refuse(Problem.OVERLOADED);
    }
  }

  private Future<?> send(List<Errand> batch) {
    List<Errand> errands = Errand.merge(Errand.refuseOverdue(batch));
    Meters.DIRECT_BATCHES.record(errands.stream().mapToInt(Errand::size).sum());
    List<Change> changes = errands.stream().flatMap(errand -> errand.changes().stream()).toList();
    Future<List<Outcome>> stored =
        ledger
            .store()
            .store(changes, Source.DIRECT)
            .compose(outcomes -> makeRefusalsFinal(changes, outcomes).map(outcomes));
    Future<List<Facts>> read =
        stored.compose(
            done -> ledger.reader().answer(Lists.transform(errands, DirectPath::question)));
    return Deadline.within(ANSWER_LIMIT, read)
        .onSuccess(facts -> answerAll(errands, facts, stored.result()))
        .onFailure(failure -> errands.forEach(errand -> errand.refuse(Answers.NO_STORE)))
        .otherwiseEmpty();
  }

  /**
   * A change that fell back from Redis may have reached it too, and must not be stored from there.
   */
  private Future<?> makeRefusalsFinal(List<Change> changes, List<Outcome> outcomes) {
    if (certainty == Certainty.SURE) {
      return succeededFuture();
    }
    return ledger
        .deadLetters()
        .makeFinal(
            IntStream.range(0, changes.size())
                .filter(i -> !outcomes.get(i).reason().isEmpty())
                .mapToObj(changes::get)
                .toList());
  }

  private static Question question(Errand errand) {
    return new Question(errand.target(), Scope.COUNTS, new HashSet<>(errand.users()), Set.of());
  }

  private void answerAll(List<Errand> errands, List<Facts> facts, List<Outcome> outcomes) {
    int first = 0;
    for (int i = 0; i < errands.size(); i++) {
      List<Change> changes = errands.get(i).changes();
      List<Outcome> own = outcomes.subList(first, first + changes.size());
      if (facts.get(i).elsewhere() != null) {
        errands.get(i).tickets().forEach(Ticket::showWhole);
      }
      answer(errands.get(i), before(facts.get(i), changes, own), own.iterator());
      first += changes.size();
    }
  }

  /** The facts were read after the commit, so the changes are taken back out of them. */
  private static TargetState before(Facts after, List<Change> changes, List<Outcome> outcomes) {
    var state = new TargetState();
    requireNonNull(after.counts()).forEach(count -> state.move(count.counter(), count.value()));
    after.members().users().forEach(state::setReactions);
    for (int i = changes.size() - 1; i >= 0; i--) {
      state.undo(changes.get(i), outcomes.get(i));
    }
    return state;
  }

  private void answer(Errand errand, TargetState state, Iterator<Outcome> outcomes) {
    for (Ticket ticket : errand.tickets()) {
      Change change = ticket.change();
      Outcome outcome = change == null ? Outcome.of(Verdict.UNCHANGED, null) : outcomes.next();
      if (change != null) {
        state.replay(change, outcome);
      }
      if (stamper.overtake(ticket, outcome)) {
        submit(Errand.of(ticket));
      } else {
        ticket.answer(Answers.to(ticket.request(), outcome.verdict(), state, certainty));
      }
    }
  }
}
