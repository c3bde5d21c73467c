package io.tallygate.transfer;

import com.google.common.util.concurrent.AtomicLongMap;
import io.tallygate.cache.Postings;
import io.tallygate.decided.GroupCommit;
import io.tallygate.model.Change;
import io.tallygate.model.Kind;
import io.tallygate.model.Outcome;
import io.tallygate.model.Verdict;
import io.tallygate.postgres.Database;
import io.tallygate.store.Journal;
import io.tallygate.store.Source;
import io.tallygate.store.Store;
import io.tallygate.transfer.Rows.Reacted;
import io.tallygate.transfer.Staging.Named;
import io.vertx.core.Future;
import java.util.List;

/** Stores an import's batches, one transaction at a time. Confined to one context. */
final class Loader {
  private final Store store;
  private final Pace pace;
  private final StartingValues starts;
  private final ExactValues exact;
  private final AtomicLongMap<Verdict> verdicts = AtomicLongMap.create();

  /** Rows are guessed to be absent, which is cheaper, while the batch before met none. */
  private boolean metRows = true;

  Loader(Import.Destination to, Notes notes) {
    Database database = to.ledger().database();
    this.store = to.ledger().store();
    this.pace = new Pace(to.context().owner(), to.ledger());
    this.starts = new StartingValues(database, notes);
    this.exact =
        new ExactValues(
            new GroupCommit.Backend(
                to.context(), database, Journal.NONE, new Postings(to.topology())),
            notes);
  }

  Future<?> reactions(List<Reacted> rows) {
    boolean absent = !metRows;
    var source = new Source(Source.DIRECT.epoch(), tap -> absent, Source.Cause.IMPORT);
    List<Change> taps = rows.stream().<Change>map(Reacted::tap).toList();
    return pace.mayGoOn()
        .compose(ready -> store.store(taps, source))
        .map(outcomes -> tally(rows, outcomes));
  }

  private Loader tally(List<Reacted> rows, List<Outcome> outcomes) {
    metRows = false;
    for (int i = 0; i < rows.size(); i++) {
      Outcome outcome = outcomes.get(i);
      if (!outcome.verdict().accepted()) {
        throw rows.get(i).line().bad("PostgreSQL refused it: " + outcome.reason());
      }
      verdicts.incrementAndGet(outcome.verdict());
      metRows |= outcome.before() != null && outcome.verdict() != Verdict.DROPPED;
    }
    return this;
  }

  Future<?> counts(List<Named> counts) {
    return pace.mayGoOn()
        .compose(
            ready -> starts.set(counts.stream().filter(each -> each.kind() != Kind.EXACT).toList()))
        .compose(
            set -> exact.set(counts.stream().filter(each -> each.kind() == Kind.EXACT).toList()));
  }

  String summary() {
    return "Reactions: %d stored, %d already there, %d undone by a later change or an erase."
        .formatted(
            verdicts.get(Verdict.CHANGED),
            verdicts.get(Verdict.UNCHANGED),
            verdicts.get(Verdict.BEHIND) + verdicts.get(Verdict.DROPPED));
  }
}
