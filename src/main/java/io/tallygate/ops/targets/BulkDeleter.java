package io.tallygate.ops.targets;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.model.Target;
import io.tallygate.model.TargetState;
import io.tallygate.ops.targets.MetadataStore.Decision;
import io.tallygate.ops.targets.TargetMetadata.Cleanup;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.postgres.TwoPhaseCommits;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.stream.IntStream;

/** Deletes many small targets, such as those of comments, without a job for each. */
record BulkDeleter(TargetEmptier emptier) {
  static final int MAX_TARGETS = 100;

  private static final SqlStatement LOCK_CLOSED = SqlStatement.load("ops/targets/lock_closed");

  /** Marks a target as deleted, and leaves its rows to {@link #deleteAll}. */
  Future<?> close(Target target) {
    return emptier.metadata().edit(target, stored -> stored.isDeleted() ? stored : stored.closed());
  }

  /**
   * Deletes up to {@link #MAX_TARGETS} targets. Jobs run one after another, so only a target with
   * too many rows for one page gets one.
   */
  Future<?> deleteAll(List<Target> targets) {
    if (targets.isEmpty()) {
      return succeededFuture();
    }
    return Futures.forEach(targets, target -> close(target).mapEmpty())
        .compose(closed -> WriterLock.awaitWriters(emptier.vertx(), emptier.database()))
        .compose(
            over ->
                over
                    ? emptier.database().transaction(sql -> emptySmall(sql, targets))
                    : failedFuture(
                        new UnavailableException("a transaction that writes counts has not ended")))
        .compose(large -> Futures.forEach(large, this::emptyIfClosed));
  }

  /** Returns the targets that are too large. */
  private static Future<List<Target>> emptySmall(SqlClient transaction, List<Target> targets) {
    var columns = new ArrayColumns<>(targets);
    return TwoPhaseCommits.await(transaction, targets, Target::id)
        .compose(
            committed ->
                LOCK_CLOSED.list(
                    transaction,
                    TargetColumns::read,
                    columns.ints(Target::type),
                    columns.text(Target::id)))
        .compose(
            counted ->
                Futures.forEach(counted, target -> emptyIfSmall(transaction, target))
                    .map(
                        emptied ->
                            IntStream.range(0, counted.size())
                                .filter(i -> !emptied.get(i))
                                .mapToObj(counted::get)
                                .toList()));
  }

  private static Future<Boolean> emptyIfSmall(SqlClient transaction, Target target) {
    var pages =
        Lists.newArrayList(
            List.of(
                TargetRows.reactions(transaction, target),
                TargetRows.tombstones(transaction, target)));
    for (SqlStatement delete :
        List.of(TargetRows.KEYS, TargetRows.RESERVATIONS, TargetRows.PURCHASES)) {
      pages.add(TargetRows.page(transaction, delete, target));
    }
    return Futures.allOf(pages)
        .compose(
            rows ->
                rows.contains(TargetRows.PAGE_SIZE)
                    ? succeededFuture(false)
                    : TargetRows.counts(transaction, target).map(true));
  }

  private Future<MetadataStore.Edited> emptyIfClosed(Target target) {
    return emptier
        .metadata()
        .edit(
            List.of(target),
            all ->
                all.get(0).state() == TargetState.DELETED && all.get(0).cleanup() == Cleanup.NONE
                    ? DeleteJob.empty(target, all.get(0), null)
                    : new Decision(all.get(0), null));
  }
}
