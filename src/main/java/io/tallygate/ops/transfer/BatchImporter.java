package io.tallygate.ops.transfer;

import com.google.common.util.concurrent.AtomicLongMap;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.model.Change;
import io.tallygate.model.CounterKind;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.ops.transfer.RowParser.Reacted;
import io.tallygate.ops.transfer.StagingTables.Named;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import java.util.List;

/** Stores an import's batches, one transaction at a time. Confined to one context. */
final class BatchImporter {
  private final ChangeStore store;
  private final ImportBackpressure backpressure;
  private final StartingValueImporter starts;
  private final ExactValueImporter exact;
  private final AtomicLongMap<WriteStatus> statuses = AtomicLongMap.create();

  /** Rows are guessed to be absent, which is cheaper, while the batch before met none. */
  private boolean metRows = true;

  BatchImporter(Importer.Destination to, ImportWarnings warnings) {
    Database database = to.database();
    this.store = new ChangeStore(database, ChangeListeners.NONE);
    this.backpressure = new ImportBackpressure(to.context().owner(), database);
    this.starts = new StartingValueImporter(database, warnings);
    this.exact =
        new ExactValueImporter(
            to.context(),
            new GroupCommitFactory(database, ChangeListeners.NONE, to.topology()),
            warnings);
  }

  Future<?> reactions(List<Reacted> rows) {
    boolean absent = !metRows;
    var source =
        new ChangeSource(ChangeSource.DIRECT.epoch(), tap -> absent, ChangeSource.Cause.IMPORT);
    List<Change> taps = rows.stream().<Change>map(Reacted::tap).toList();
    return backpressure
        .mayGoOn()
        .compose(ready -> store.store(taps, source))
        .map(results -> tally(rows, results));
  }

  private BatchImporter tally(List<Reacted> rows, List<WriteResult> results) {
    metRows = false;
    for (int i = 0; i < rows.size(); i++) {
      WriteResult result = results.get(i);
      if (!result.status().accepted()) {
        throw rows.get(i).line().bad("PostgreSQL refused it: " + result.reason());
      }
      statuses.incrementAndGet(result.status());
      metRows |= result.before() != null && result.status() != WriteStatus.DROPPED;
    }
    return this;
  }

  Future<?> counts(List<Named> counts) {
    return backpressure
        .mayGoOn()
        .compose(
            ready ->
                starts.set(
                    counts.stream().filter(each -> each.kind() != CounterKind.EXACT).toList()))
        .compose(
            set ->
                exact.set(
                    counts.stream().filter(each -> each.kind() == CounterKind.EXACT).toList()));
  }

  String summary() {
    return "Reactions: %d stored, %d already there, %d undone by a later change or an erase."
        .formatted(
            statuses.get(WriteStatus.CHANGED),
            statuses.get(WriteStatus.UNCHANGED),
            statuses.get(WriteStatus.SUPERSEDED) + statuses.get(WriteStatus.DROPPED));
  }
}
