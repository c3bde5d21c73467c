package io.tallygate.features.exact;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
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
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** One transaction on locked counts: it expires old holds, applies the commands, and writes. */
final class ExactTransaction {
  private static final SqlStatement EXPIRE = SqlStatement.load("features/exact/expire_holds");
  private static final SqlStatement WRITE_RESERVATIONS =
      SqlStatement.load("features/exact/write_reservations");
  private static final SqlStatement WRITE_CAPS = SqlStatement.load("features/exact/write_caps");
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
      SqlClient transaction, List<ExactWrite> writes, LockedCounts counts) {
    var work = new ExactTransaction(transaction, counts);
    List<ExactCommand> commands =
        writes.stream().flatMap(each -> each.commands().stream()).toList();
    List<String> cartIds =
        writes.stream()
            .flatMap(
                each -> each instanceof CartCommand cart ? Stream.of(cart.id()) : Stream.empty())
            .distinct()
            .toList();
    Future<?> expired = work.expire();
    Future<List<ExactCounterSnapshot>> snapshots = ExactCounterSnapshot.read(transaction, commands);
    Future<List<CartRows.Found>> carts = CartRows.read(transaction, cartIds);
    return Future.all(expired, snapshots, carts)
        .compose(
            read -> {
              var cartRules = new CartRules(Lists.transform(carts.result(), CartRows.Found::cart));
              Iterator<ExactCounterSnapshot> next = snapshots.result().iterator();
              List<ExactResult> results =
                  writes.stream().map(write -> work.apply(write, next, cartRules)).toList();
              return work.write(cartRules).map(results);
            });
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

  /** Takes a snapshot for each of the write's commands. */
  private ExactResult apply(
      ExactWrite write, Iterator<ExactCounterSnapshot> snapshots, CartRules carts) {
    var lines = new ArrayList<CartRules.Line>();
    for (ExactCommand command : write.commands()) {
      ExactCounterSnapshot snapshot = snapshots.next();
      long freed = released.getOrDefault(command.counterKey(), 0L);
      lines.add(
          new CartRules.Line(
              command,
              snapshot,
              counters.computeIfAbsent(
                  command.counterKey(), key -> new ExactCounterRules(snapshot, freed))));
    }
    return write instanceof CartCommand cart ? carts.apply(cart, lines) : lines.get(0).apply();
  }

  private Future<?> write(CartRules carts) {
    released.forEach((counterKey, amount) -> counts.addToHeld(counterKey, -amount));
    for (Keyed<ExactCounterRules.Delta> each : all(ExactCounterRules::deltas)) {
      counts.recordWrite(each.key(), each.item().user(), each.item().total());
      counts.addToHeld(each.key(), each.item().held());
    }
    return Future.all(
        writeReservations(all(ExactCounterRules::reservations)),
        useKeys(all(counter -> counter.keys().entrySet())),
        writeCaps(all(ExactCounterRules::newCap)),
        CartRows.insert(transaction, carts.written(true)),
        CartRows.update(transaction, carts.written(false)));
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
        columns.longs(each -> each.item().expiresAt().toEpochMilli()),
        columns.longs(each -> each.item().buyer()));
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

  private Future<?> writeCaps(List<Keyed<Long>> caps) {
    var columns = new ArrayColumns<>(caps);
    return caps.isEmpty()
        ? succeededFuture()
        : WRITE_CAPS.run(
            transaction,
            columns.text(each -> each.key().id()),
            columns.ints(each -> each.key().counter()),
            columns.longs(Keyed::item));
  }

  private <T> List<Keyed<T>> all(Function<ExactCounterRules, Collection<T>> items) {
    var all = new ArrayList<Keyed<T>>();
    counters.forEach(
        (key, counter) -> items.apply(counter).forEach(item -> all.add(new Keyed<>(key, item))));
    return all;
  }
}
