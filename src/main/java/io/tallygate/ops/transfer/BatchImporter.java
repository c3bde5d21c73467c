package io.tallygate.ops.transfer;

import com.google.common.util.concurrent.AtomicLongMap;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.CounterKind;
import io.tallygate.ops.transfer.ParsedRow.ParsedReaction;
import io.tallygate.ops.transfer.StagedComments.StagedComment;
import io.tallygate.ops.transfer.StagedCounts.StagedCount;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import java.util.List;

/** Stores an import's batches, one transaction at a time. Confined to one context. */
final class BatchImporter {
  private final ChangeStore store;
  private final ImportBackpressure backpressure;
  private final StartingValueImporter starts;
  private final ExactValueImporter exact;
  private final CommentImporter comments;
  private final BadRows badRows;
  private final AtomicLongMap<ChangeStatus> statuses = AtomicLongMap.create();

  /** If the last batch found no existing rows, the next tries a cheaper plain insert first. */
  private boolean lastBatchFoundRows = true;

  BatchImporter(Importer.Destination to, ImportWarnings warnings, BadRows badRows) {
    Database database = to.database();
    this.store = new ChangeStore(database, ChangeListeners.NONE);
    this.backpressure = new ImportBackpressure(to.context().owner(), database);
    this.starts = new StartingValueImporter(database, warnings, badRows);
    var groupCommits = new GroupCommitFactory(database, ChangeListeners.NONE, to.topology());
    this.exact = new ExactValueImporter(to.context(), groupCommits, warnings, badRows);
    this.comments = new CommentImporter(to.context(), groupCommits, warnings, badRows);
    this.badRows = badRows;
  }

  Future<?> reactions(List<ParsedReaction> rows) {
    var own = rows.stream().filter(row -> row.line().file().isOwnExport()).toList();
    var others = rows.stream().filter(row -> !row.line().file().isOwnExport()).toList();
    return reactions(own, Cause.RESTORE).compose(stored -> reactions(others, Cause.IMPORT));
  }

  private Future<?> reactions(List<ParsedReaction> rows, Cause cause) {
    if (rows.isEmpty()) {
      return Future.succeededFuture();
    }
    boolean absent = !lastBatchFoundRows;
    var source = ChangeSource.direct(cause, tap -> absent);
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
        badRows.reject(rows.get(i), "PostgreSQL refused it: " + result.reason());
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

  Future<?> comments(List<StagedComment> batch) {
    return backpressure.awaitCaches().compose(ready -> comments.store(batch));
  }

  String describeComments(long read) {
    return "Comments: %d stored, of %d. Any that were already there are left alone."
        .formatted(comments.stored(), read);
  }

  String describeReactions() {
    return "Reactions: %d stored, %d already there, %d undone by another change, an erase or a deletion."
        .formatted(
            statuses.get(ChangeStatus.CHANGED),
            statuses.get(ChangeStatus.UNCHANGED),
            statuses.get(ChangeStatus.SUPERSEDED) + statuses.get(ChangeStatus.DROPPED));
  }
}
