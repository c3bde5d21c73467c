package io.tallygate.ops.transfer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Target;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import io.tallygate.ops.transfer.StagingTables.Given;
import io.tallygate.ops.transfer.StagingTables.Named;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Sets the part of a count that no reaction or live addition accounts for. A count moves by the
 * difference from its last starting value, so a repeat moves nothing.
 */
final class StartingValueImporter {
  private static final SqlStatement LOCK = SqlStatement.load("ops/transfer/lock_starts");
  private static final SqlStatement READ = SqlStatement.load("ops/transfer/read_starts");
  private static final SqlStatement WRITE = SqlStatement.load("ops/transfer/write_starts");
  private static final Comparator<Named> LOCK_ORDER =
      Comparator.<Named, String>comparing(named -> named.account().id())
          .thenComparingInt(named -> named.account().counter());

  private final Database database;

  private final ImportWarnings warnings;

  /** What imports have said about one count. */
  private record Said(long start, long listed) {
    static final Said NOTHING = new Said(0, 0);
  }

  private record Revised(Named named, Said before, Said after) {
    long delta() {
      return after.start() - before.start();
    }
  }

  StartingValueImporter(Database database, ImportWarnings warnings) {
    this.database = database;
    this.warnings = warnings;
  }

  Future<Void> set(List<Named> counts) {
    if (counts.isEmpty()) {
      return succeededFuture();
    }
    List<Named> sorted = counts.stream().sorted(LOCK_ORDER).toList();
    return database
        .transaction(
            transaction ->
                LOCK.run(transaction)
                    .compose(locked -> revise(transaction, sorted))
                    .compose(revised -> write(transaction, revised).map(revised)))
        .onSuccess(revised -> revised.forEach(this::note))
        .<Void>mapEmpty()
        .recover(
            failure ->
                ChangeStore.isRejection(failure)
                    ? isolate(sorted, failure)
                    : failedFuture(failure));
  }

  /** Halves the counts until the one that PostgreSQL refuses stands alone. */
  private Future<Void> isolate(List<Named> counts, Throwable refusal) {
    if (counts.size() == 1) {
      Given given = counts.get(0).given();
      return failedFuture(
          given == null
              ? refusal
              : given.line().bad("PostgreSQL refused it: " + OutageLog.describe(refusal)));
    }
    int half = counts.size() / 2;
    return set(counts.subList(0, half)).compose(done -> set(counts.subList(half, counts.size())));
  }

  private Future<List<Revised>> revise(SqlClient transaction, List<Named> counts) {
    var columns = new ArrayColumns<>(Lists.transform(counts, Named::account));
    return READ.run(transaction, columns.text(CounterKey::id), columns.ints(CounterKey::counter))
        .map(
            rows -> {
              var said = new ArrayList<>(Collections.nCopies(counts.size(), Said.NOTHING));
              rows.forEach(
                  row -> said.set(row.getInteger(0) - 1, new Said(row.getLong(1), row.getLong(2))));
              return IntStream.range(0, counts.size())
                  .mapToObj(i -> revise(counts.get(i), said.get(i)))
                  .toList();
            });
  }

  /** A total whose reactions this run does not list includes those that an earlier one did. */
  private static Revised revise(Named named, Said before) {
    long listed = named.listed() > 0 ? named.listed() : before.listed();
    Given given = named.given();
    long start = given == null ? before.start() : given.value() - listed;
    return new Revised(
        named,
        before,
        new Said(named.kind() == CounterKind.REACTION ? Math.max(start, 0) : start, listed));
  }

  private static Future<?> write(SqlClient transaction, List<Revised> all) {
    var columns =
        new ArrayColumns<>(
            all.stream().filter(each -> !each.after().equals(each.before())).toList());
    List<Target> moved =
        all.stream()
            .filter(each -> each.delta() != 0)
            .map(each -> each.named().account().target())
            .toList();
    return WRITE
        .run(
            transaction,
            columns.text(each -> each.named().account().id()),
            columns.ints(each -> each.named().account().counter()),
            columns.ints(each -> each.named().account().target().type()),
            columns.longs(each -> each.after().start()),
            columns.longs(each -> each.after().listed()),
            columns.longs(Revised::delta))
        .compose(
            written -> InvalidationOutbox.add(transaction, moved, ChangeSource.DIRECT.epoch()));
  }

  private void note(Revised revised) {
    Given given = revised.named().given();
    if (given == null && revised.after().start() != 0) {
      warnings.add(Warning.ON_TOP, null);
    } else if (given != null && revised.after().listed() > Math.max(given.value(), 0)) {
      warnings.add(Warning.BELOW_LISTED, given.line());
    }
  }
}
