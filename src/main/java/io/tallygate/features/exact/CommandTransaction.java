package io.tallygate.features.exact;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Streams;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.groupcommit.LockedCounts;
import io.tallygate.features.exact.CommandResult.Reservation;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Micros;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One transaction's work on locked counts: end the lapsed holds, rule on each order, write. */
final class CommandTransaction {
  private static final SqlStatement EXPIRE = SqlStatement.load("features/exact/expire_holds");
  private static final SqlStatement WRITE_RESERVATIONS =
      SqlStatement.load("features/exact/write_reservations");
  private static final SqlStatement USE_KEYS = SqlStatement.load("features/exact/use_keys");

  /**
   * Keeps the transaction short after a long outage. Orders are postponed until the rest is done.
   */
  private static final int MAX_EXPIRIES = 10_000;

  private final SqlClient transaction;
  private final LockedCounts counts;
  private final Map<CounterKey, Long> released = new HashMap<>();
  private final Map<CounterKey, ExactCounter> counters = new HashMap<>();

  private record Owned<T>(CounterKey account, T item) {}

  private CommandTransaction(SqlClient transaction, LockedCounts counts) {
    this.transaction = transaction;
    this.counts = counts;
  }

  static Future<List<CommandResult>> decide(
      SqlClient transaction, List<Command> commands, LockedCounts counts) {
    var session = new CommandTransaction(transaction, counts);
    Future<?> expired = session.expire();
    Future<List<ExactCounterSnapshot>> snapshots = ExactCounterSnapshot.read(transaction, commands);
    return expired
        .compose(done -> snapshots)
        .map(all -> Streams.zip(commands.stream(), all.stream(), session::rule).toList())
        .compose(results -> session.write().map(results));
  }

  private Future<?> expire() {
    List<CounterKey> counterKeys = List.copyOf(counts.keys());
    var columns = new ArrayColumns<>(counterKeys);
    return EXPIRE
        .run(
            transaction,
            columns.text(CounterKey::id),
            columns.ints(CounterKey::counter),
            MAX_EXPIRIES / counterKeys.size())
        .onSuccess(
            rows ->
                rows.forEach(
                    row -> released.put(counterKeys.get(row.getInteger(0) - 1), row.getLong(1))));
  }

  private CommandResult rule(Command command, ExactCounterSnapshot snapshot) {
    return counters
        .computeIfAbsent(
            command.counterKey(),
            first -> new ExactCounter(snapshot, released.getOrDefault(first, 0L)))
        .rule(command, snapshot);
  }

  private Future<?> write() {
    released.forEach((counterKey, amount) -> counts.hold(counterKey, -amount));
    for (Owned<ExactCounter.Posting> each : all(ExactCounter::postings)) {
      counts.write(each.account(), each.item().user(), each.item().toTotal());
      counts.hold(each.account(), each.item().toHeld());
    }
    return Future.all(
        writeReservations(all(ExactCounter::reservations)),
        useKeys(all(counter -> counter.keys().entrySet())));
  }

  private Future<?> writeReservations(List<Owned<Reservation>> reservations) {
    if (reservations.isEmpty()) {
      return succeededFuture();
    }
    var columns = new ArrayColumns<>(reservations);
    return WRITE_RESERVATIONS.run(
        transaction,
        columns.text(each -> each.account().id()),
        columns.ints(each -> each.account().counter()),
        columns.text(each -> each.item().id()),
        columns.longs(each -> each.item().amount()),
        columns.text(each -> each.item().state().word()),
        columns.longs(each -> each.item().expiresAt().toEpochMilli()));
  }

  private Future<?> useKeys(List<Owned<Map.Entry<IncrementId.IdempotencyKey, Long>>> keys) {
    if (keys.isEmpty()) {
      return succeededFuture();
    }
    var columns = new ArrayColumns<>(keys);
    return USE_KEYS.run(
        transaction,
        columns.text(each -> each.account().id()),
        columns.ints(each -> each.account().counter()),
        columns.text(each -> each.item().getKey().user()),
        columns.text(each -> each.item().getKey().text()),
        columns.longs(each -> each.item().getValue()),
        Micros.now());
  }

  private <T> List<Owned<T>> all(Function<ExactCounter, Collection<T>> items) {
    var all = new ArrayList<Owned<T>>();
    counters.forEach(
        (counterKey, counter) ->
            items.apply(counter).forEach(item -> all.add(new Owned<>(counterKey, item))));
    return all;
  }
}
