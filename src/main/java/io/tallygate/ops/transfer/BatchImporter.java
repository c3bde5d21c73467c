package io.tallygate.ops.transfer;

import com.google.common.util.concurrent.AtomicLongMap;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.CounterKind;
import io.tallygate.ops.transfer.RowParser.ParsedReaction;
import io.tallygate.ops.transfer.StagingTables.StagedCount;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import java.util.List;

/** Stores an import's batches, one transaction at a time. Confined to one context. */
final class BatchImporter {
  private final ChangeStore store;
  private final ImportBackpressure backpressure;
  private final StartingValueImporter starts;
  private final ExactValueImporter exact;
  private final AtomicLongMap<ChangeStatus> statuses = AtomicLongMap.create();

  /** If the last batch found no existing rows, the next tries a cheaper plain insert first. */
  private boolean lastBatchFoundRows = true;

  BatchImporter(Importer.Destination to, ImportWarnings warnings) {
    Database database = to.database();
    this.store = new ChangeStore(database, ChangeListeners.NONE);
    this.backpressure = new ImportBackpressure(to.context().owner(), database);
    this.starts = new StartingValueImporter(database, warnings);
    var groupCommits = new GroupCommitFactory(database, ChangeListeners.NONE, to.topology());
    this.exact = new ExactValueImporter(to.context(), groupCommits, warnings);
  }

  Future<?> reactions(List<ParsedReaction> rows) {
    boolean absent = !lastBatchFoundRows;
    var source = ChangeSource.direct(ChangeSource.Cause.IMPORT, tap -> absent);
    List<Change> taps = rows.stream().<Change>map(ParsedReaction::tap).toList();
    return backpressure
        .awaitCaches()
        .compose(ready -> store.store(taps, source))
        .map(results -> countResults(rows, results));
  }

  private BatchImporter countResults(List<ParsedReaction> rows, List<ChangeResult> results) {
    lastBatchFoundRows = false;
    for (int i = 0; i < rows.size(); i++) {
      ChangeResult result = results.get(i);
      if (!result.status().accepted()) {
        throw rows.get(i).line().error("PostgreSQL refused it: " + result.reason());
      }
      statuses.incrementAndGet(result.status());
      lastBatchFoundRows |= result.before() != null && result.status() != ChangeStatus.DROPPED;
    }
    return this;
  }

  Future<?> counts(List<StagedCount> counts) {
    var exactOnes = counts.stream().filter(each -> each.kind() == CounterKind.EXACT).toList();
    var others = counts.stream().filter(each -> each.kind() != CounterKind.EXACT).toList();
    return backpressure
        .awaitCaches()
        .compose(ready -> starts.set(others))
        .compose(done -> exact.set(exactOnes));
  }

  String summary() {
    return "Reactions: %d stored, %d already there, %d undone by a later change or an erase."
        .formatted(
            statuses.get(ChangeStatus.CHANGED),
            statuses.get(ChangeStatus.UNCHANGED),
            statuses.get(ChangeStatus.SUPERSEDED) + statuses.get(ChangeStatus.DROPPED));
  }
}
