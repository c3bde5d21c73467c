package io.tallygate.transfer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.decided.Account;
import io.tallygate.model.Kind;
import io.tallygate.model.Target;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.tallygate.store.Repairs;
import io.tallygate.store.Source;
import io.tallygate.store.Store;
import io.tallygate.support.Outage;
import io.tallygate.transfer.Notes.Note;
import io.tallygate.transfer.Staging.Given;
import io.tallygate.transfer.Staging.Named;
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
final class StartingValues {
  private static final Statement LOCK = Statement.load("transfer/lock_starts");
  private static final Statement READ = Statement.load("transfer/read_starts");
  private static final Statement WRITE = Statement.load("transfer/write_starts");
  private static final Comparator<Named> LOCK_ORDER =
      Comparator.<Named, String>comparing(named -> named.account().id())
          .thenComparingInt(named -> named.account().counter());

  private final Database database;

  private final Notes notes;

  /** What imports have said about one count. */
  private record Said(long start, long listed) {
    static final Said NOTHING = new Said(0, 0);
  }

  private record Revised(Named named, Said before, Said after) {
    long delta() {
      return after.start() - before.start();
    }
  }

  StartingValues(Database database, Notes notes) {
    this.database = database;
    this.notes = notes;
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
                Store.isAboutContent(failure) ? isolate(sorted, failure) : failedFuture(failure));
  }

  /** Halves the counts until the one that PostgreSQL refuses stands alone. */
  private Future<Void> isolate(List<Named> counts, Throwable refusal) {
    if (counts.size() == 1) {
      Given given = counts.get(0).given();
      return failedFuture(
          given == null
              ? refusal
              : given.line().bad("PostgreSQL refused it: " + Outage.describe(refusal)));
    }
    int half = counts.size() / 2;
    return set(counts.subList(0, half)).compose(done -> set(counts.subList(half, counts.size())));
  }

  private Future<List<Revised>> revise(SqlClient transaction, List<Named> counts) {
    var columns = new Columns<>(Lists.transform(counts, Named::account));
    return READ.run(transaction, columns.text(Account::id), columns.ints(Account::counter))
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
        new Said(named.kind() == Kind.REACTION ? Math.max(start, 0) : start, listed));
  }

  private static Future<?> write(SqlClient transaction, List<Revised> all) {
    var columns =
        new Columns<>(all.stream().filter(each -> !each.after().equals(each.before())).toList());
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
        .compose(written -> Repairs.mark(transaction, moved, Source.DIRECT.epoch()));
  }

  private void note(Revised revised) {
    Given given = revised.named().given();
    if (given == null && revised.after().start() != 0) {
      notes.add(Note.ON_TOP, null);
    } else if (given != null && revised.after().listed() > Math.max(given.value(), 0)) {
      notes.add(Note.BELOW_LISTED, given.line());
    }
  }
}
