package io.tallygate.features.exact;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Streams;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.groupcommit.LockedCounts;
import io.tallygate.features.exact.ExactResult.Reservation;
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

/** One transaction on locked counts: it expires old holds, applies the commands, and writes. */
final class ExactTransaction {
  private static final SqlStatement EXPIRE = SqlStatement.load("features/exact/expire_holds");
  private static final SqlStatement WRITE_RESERVATIONS =
      SqlStatement.load("features/exact/write_reservations");
  private static final SqlStatement USE_KEYS = SqlStatement.load("features/exact/use_keys");

  /** Keeps the transaction short after a long outage. Commands are postponed meanwhile. */
  private static final int MAX_EXPIRIES = 10_000;

  private final SqlClient transaction;
  private final LockedCounts counts;
  private final Map<CounterKey, Long> released = new HashMap<>();
  private final Map<CounterKey, ExactCounterRules> counters = new HashMap<>();

  private record Keyed<T>(CounterKey key, T item) {}

  private ExactTransaction(SqlClient transaction, LockedCounts counts) {
    this.transaction = transaction;
    this.counts = counts;
  }

  static Future<List<ExactResult>> decide(
      SqlClient transaction, List<ExactCommand> commands, LockedCounts counts) {
    var work = new ExactTransaction(transaction, counts);
    Future<?> expired = work.expire();
    Future<List<ExactCounterSnapshot>> snapshots = ExactCounterSnapshot.read(transaction, commands);
    return expired
        .compose(done -> snapshots)
        .map(all -> Streams.zip(commands.stream(), all.stream(), work::apply).toList())
        .compose(results -> work.write().map(results));
  }

  private Future<?> expire() {
    List<CounterKey> keys = List.copyOf(counts.keys());
    var columns = new ArrayColumns<>(keys);
    int limit = MAX_EXPIRIES / keys.size();
    return EXPIRE
        .run(transaction, columns.text(CounterKey::id), columns.ints(CounterKey::counter), limit)
        .onSuccess(
            rows ->
                rows.forEach(row -> released.put(keys.get(row.getInteger(0) - 1), row.getLong(1))));
  }

  private ExactResult apply(ExactCommand command, ExactCounterSnapshot snapshot) {
    long freed = released.getOrDefault(command.counterKey(), 0L);
    return counters
        .computeIfAbsent(command.counterKey(), key -> new ExactCounterRules(snapshot, freed))
        .apply(command, snapshot);
  }

  private Future<?> write() {
    released.forEach((counterKey, amount) -> counts.addToHeld(counterKey, -amount));
    for (Keyed<ExactCounterRules.Delta> each : all(ExactCounterRules::deltas)) {
      counts.recordWrite(each.key(), each.item().user(), each.item().total());
      counts.addToHeld(each.key(), each.item().held());
    }
    return Future.all(
        writeReservations(all(ExactCounterRules::reservations)),
        useKeys(all(counter -> counter.keys().entrySet())));
  }

  private Future<?> writeReservations(List<Keyed<Reservation>> reservations) {
    if (reservations.isEmpty()) {
      return succeededFuture();
    }
    var columns = new ArrayColumns<>(reservations);
    return WRITE_RESERVATIONS.run(
        transaction,
        columns.text(each -> each.key().id()),
        columns.ints(each -> each.key().counter()),
        columns.text(each -> each.item().id()),
        columns.longs(each -> each.item().amount()),
        columns.text(each -> each.item().state().word()),
        columns.longs(each -> each.item().expiresAt().toEpochMilli()));
  }

  private Future<?> useKeys(List<Keyed<Map.Entry<IncrementId.IdempotencyKey, Long>>> keys) {
    if (keys.isEmpty()) {
      return succeededFuture();
    }
    var columns = new ArrayColumns<>(keys);
    return USE_KEYS.run(
        transaction,
        columns.text(each -> each.key().id()),
        columns.ints(each -> each.key().counter()),
        columns.text(each -> each.item().getKey().user()),
        columns.text(each -> each.item().getKey().text()),
        columns.longs(each -> each.item().getValue()),
        Micros.now());
  }

  private <T> List<Keyed<T>> all(Function<ExactCounterRules, Collection<T>> items) {
    var all = new ArrayList<Keyed<T>>();
    counters.forEach(
        (key, counter) -> items.apply(counter).forEach(item -> all.add(new Keyed<>(key, item))));
    return all;
  }
}
