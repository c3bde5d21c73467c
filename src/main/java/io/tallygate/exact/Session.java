package io.tallygate.exact;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Streams;
import io.tallygate.decided.Account;
import io.tallygate.decided.Revisions;
import io.tallygate.exact.Ruling.Reservation;
import io.tallygate.model.Identity;
import io.tallygate.model.Micros;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One transaction's work on locked counts: end the lapsed holds, rule on each order, write. */
final class Session {
  private static final Statement EXPIRE = Statement.load("exact/expire_holds");
  private static final Statement WRITE_RESERVATIONS = Statement.load("exact/write_reservations");
  private static final Statement USE_KEYS = Statement.load("exact/use_keys");

  /**
   * Keeps the transaction short after a long outage. Orders are postponed until the rest is done.
   */
  private static final int MAX_EXPIRIES = 10_000;

  private final SqlClient transaction;
  private final Revisions revisions;
  private final Map<Account, Long> released = new HashMap<>();
  private final Map<Account, Book> books = new HashMap<>();

  private record Owned<T>(Account account, T item) {}

  private Session(SqlClient transaction, Revisions revisions) {
    this.transaction = transaction;
    this.revisions = revisions;
  }

  static Future<List<Ruling>> decide(
      SqlClient transaction, List<Order> orders, Revisions revisions) {
    var session = new Session(transaction, revisions);
    Future<?> expired = session.expire();
    Future<List<Standing>> standings = Standing.read(transaction, orders);
    return expired
        .compose(done -> standings)
        .map(all -> Streams.zip(orders.stream(), all.stream(), session::rule).toList())
        .compose(rulings -> session.write().map(rulings));
  }

  private Future<?> expire() {
    List<Account> accounts = List.copyOf(revisions.accounts());
    var columns = new Columns<>(accounts);
    return EXPIRE
        .run(
            transaction,
            columns.text(Account::id),
            columns.ints(Account::counter),
            MAX_EXPIRIES / accounts.size())
        .onSuccess(
            rows ->
                rows.forEach(
                    row -> released.put(accounts.get(row.getInteger(0) - 1), row.getLong(1))));
  }

  private Ruling rule(Order order, Standing standing) {
    return books
        .computeIfAbsent(
            order.account(), first -> new Book(standing, released.getOrDefault(first, 0L)))
        .rule(order, standing);
  }

  private Future<?> write() {
    released.forEach((account, amount) -> revisions.hold(account, -amount));
    for (Owned<Book.Posting> each : all(Book::postings)) {
      revisions.write(each.account(), each.item().user(), each.item().toTotal());
      revisions.hold(each.account(), each.item().toHeld());
    }
    return Future.all(
        writeReservations(all(Book::reservations)), useKeys(all(book -> book.keys().entrySet())));
  }

  private Future<?> writeReservations(List<Owned<Reservation>> reservations) {
    if (reservations.isEmpty()) {
      return succeededFuture();
    }
    var columns = new Columns<>(reservations);
    return WRITE_RESERVATIONS.run(
        transaction,
        columns.text(each -> each.account().id()),
        columns.ints(each -> each.account().counter()),
        columns.text(each -> each.item().id()),
        columns.longs(each -> each.item().amount()),
        columns.text(each -> each.item().state().word()),
        columns.longs(each -> each.item().expiresAt().toEpochMilli()));
  }

  private Future<?> useKeys(List<Owned<Map.Entry<Identity.Key, Long>>> keys) {
    if (keys.isEmpty()) {
      return succeededFuture();
    }
    var columns = new Columns<>(keys);
    return USE_KEYS.run(
        transaction,
        columns.text(each -> each.account().id()),
        columns.ints(each -> each.account().counter()),
        columns.text(each -> each.item().getKey().user()),
        columns.text(each -> each.item().getKey().text()),
        columns.longs(each -> each.item().getValue()),
        Micros.now());
  }

  private <T> List<Owned<T>> all(Function<Book, Collection<T>> items) {
    var all = new ArrayList<Owned<T>>();
    books.forEach(
        (account, book) -> items.apply(book).forEach(item -> all.add(new Owned<>(account, item))));
    return all;
  }
}
