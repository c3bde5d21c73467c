package io.tallygate.ops.transfer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.counters.store.TargetGuard;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Target;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import io.tallygate.ops.transfer.ParsedRow.ParsedCount;
import io.tallygate.ops.transfer.StagedCounts.StagedCount;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Sets each count's starting value: the part that no stored reaction or increment accounts for. A
 * count changes by the difference from its previous starting value, so a repeat changes nothing.
 */
record StartingValueImporter(Database database, ImportWarnings warnings, BadRows badRows) {
  private static final SqlStatement LOCK = SqlStatement.load("ops/transfer/lock_starts");
  private static final SqlStatement READ = SqlStatement.load("ops/transfer/read_starts");
  private static final SqlStatement WRITE = SqlStatement.load("ops/transfer/write_starts");
  private static final Comparator<StagedCount> LOCK_ORDER =
      Comparator.<StagedCount, String>comparing(count -> count.counterKey().id())
          .thenComparingInt(count -> count.counterKey().counter());

  /** A count's starting value, and how many of its reactions the imports so far have listed. */
  private record Imported(long start, long listed) {
    static final Imported NOTHING = new Imported(0, 0);
  }

  private record Update(StagedCount count, Imported before, Imported after) {
    /**
     * A total includes every listed reaction. The earlier number already has the rows that this
     * import added, but not those that it listed and a live change had got to first.
     */
    static Update of(StagedCount count, Imported before) {
      long listed = Math.max(count.listed(), before.listed());
      ParsedCount given = count.given();
      long start = (given == null ? before.start() + before.listed() : given.value()) - listed;
      boolean isReaction = count.kind() == CounterKind.REACTION;
      return new Update(
          count, before, new Imported(isReaction ? Math.max(start, 0) : start, listed));
    }

    CounterKey key() {
      return count.counterKey();
    }

    long delta() {
      return after.start() - before.start();
    }
  }

  Future<Void> set(List<StagedCount> counts) {
    if (counts.isEmpty()) {
      return succeededFuture();
    }
    List<StagedCount> sorted = counts.stream().sorted(LOCK_ORDER).toList();
    return database
        .transaction(
            sql ->
                LOCK.run(sql)
                    .compose(locked -> withoutDeleted(sql, sorted))
                    .compose(kept -> revise(sql, kept)))
        .onSuccess(updates -> updates.forEach(this::warnIfOdd))
        .<Void>mapEmpty()
        .recover(cause -> isolate(sorted, cause));
  }

  /** If PostgreSQL rejected a value, halves the batch until it finds the line to report. */
  private Future<Void> isolate(List<StagedCount> counts, Throwable cause) {
    if (!ChangeStore.isRejection(cause)) {
      return failedFuture(cause);
    }
    if (counts.size() == 1) {
      ParsedCount given = counts.get(0).given();
      if (given == null) {
        return failedFuture(cause);
      }
      badRows.reject(given, "PostgreSQL refused it: " + OutageLog.describe(cause));
      return succeededFuture();
    }
    int half = counts.size() / 2;
    return set(counts.subList(0, half)).compose(done -> set(counts.subList(half, counts.size())));
  }

  private Future<List<StagedCount>> withoutDeleted(
      SqlClient transaction, List<StagedCount> counts) {
    return WriterLock.share(transaction)
        .compose(
            locked ->
                TargetGuard.read(
                    transaction, Lists.transform(counts, each -> each.counterKey().target())))
        .map(targets -> counts.stream().filter(each -> isKept(each, targets)).toList());
  }

  private boolean isKept(StagedCount count, TargetGuard targets) {
    boolean deleted = targets.isClosed(count.counterKey().target());
    ParsedCount given = count.given();
    if (deleted && given != null) {
      warnings.add(Warning.TARGET_DELETED, given.line());
    }
    return !deleted;
  }

  private static Future<List<Update>> revise(SqlClient transaction, List<StagedCount> counts) {
    var columns = new ArrayColumns<>(Lists.transform(counts, StagedCount::counterKey));
    return READ.run(transaction, columns.text(CounterKey::id), columns.ints(CounterKey::counter))
        .map(rows -> updates(counts, rows))
        .compose(updates -> write(transaction, updates).map(updates));
  }

  private static List<Update> updates(List<StagedCount> counts, RowSet<Row> rows) {
    var before = new ArrayList<>(Collections.nCopies(counts.size(), Imported.NOTHING));
    for (Row row : rows) {
      before.set(row.getInteger(0) - 1, new Imported(row.getLong(1), row.getLong(2)));
    }
    return Streams.zip(counts.stream(), before.stream(), Update::of).toList();
  }

  private static Future<?> write(SqlClient transaction, List<Update> all) {
    var changed = all.stream().filter(each -> !each.after().equals(each.before())).toList();
    var columns = new ArrayColumns<>(changed);
    List<Target> moved =
        all.stream().filter(each -> each.delta() != 0).map(each -> each.key().target()).toList();
    return WRITE
        .run(
            transaction,
            columns.text(each -> each.key().id()),
            columns.ints(each -> each.key().counter()),
            columns.ints(each -> each.key().target().type()),
            columns.longs(each -> each.after().start()),
            columns.longs(each -> each.after().listed()),
            columns.longs(Update::delta))
        .compose(written -> StaleQueue.addTargets(transaction, moved))
        .compose(queued -> InvalidationOutbox.add(transaction, moved));
  }

  private void warnIfOdd(Update update) {
    ParsedCount given = update.count().given();
    if (given != null && update.after().listed() > Math.max(given.value(), 0)) {
      warnings.add(Warning.BELOW_LISTED, given.line());
    }
  }
}
