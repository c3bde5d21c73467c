package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Counter;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Updates the counts of one transaction, with one write for each however many changes it had. */
final class CountRows {
  private static final SqlStatement ADD = SqlStatement.load("counters/store/add_to_counts");
  private static final SqlStatement ADD_SHARES =
      SqlStatement.load("counters/store/add_to_shard_counts");
  private static final SqlStatement LOCK_ALL = SqlStatement.load("counters/store/lock_all_counts");

  /** On Citus, {@link #ADD} locks up to this many counts one by one. */
  private static final int MAX_SINGLE_LOCKS = 256;

  private static final Comparator<Sum> LOCK_ORDER =
      Comparator.<Sum, String>comparing(sum -> sum.target.id())
          .thenComparingInt(sum -> sum.counter);

  private final ChangeSource source;
  private final Map<Key, Sum> sums = new HashMap<>();

  private final Map<Share, Long> shares = new HashMap<>();

  private record Key(String target, int counter) {}

  private record Share(long shard, int counter, String target) {}

  /** The net delta of one count, and the extremes on the way, which must be in range too. */
  private static final class Sum {
    final Target target;
    final int counter;
    long net;
    long lowest;
    long highest;

    Sum(Target target, int counter) {
      this.target = target;
      this.counter = counter;
    }

    void add(long delta) {
      net += delta;
      lowest = Math.min(lowest, net);
      highest = Math.max(highest, net);
      if (highest - lowest > 2 * Counter.MAX_COUNT) {
        throw RejectedChangeException.overflow();
      }
    }

    void checkRange(long finalValue) {
      long first = finalValue - net;
      if (first + highest > Counter.MAX_COUNT || first + lowest < -Counter.MAX_COUNT) {
        throw RejectedChangeException.overflow();
      }
    }
  }

  CountRows(List<ChangeInTransaction<?>> pending, ChangeSource source) {
    this.source = source;
    for (ChangeInTransaction<?> each : pending) {
      Change change = each.change();
      // Even a tombstone gets a count, so that a target with no counts is known to have no members.
      sumOf(change.target(), change.counter());
      each.result().forEachDelta(change, (counter, delta) -> add(change.target(), counter, delta));
    }
  }

  private void add(Target target, int counter, long delta) {
    sumOf(target, counter).add(delta);
    if (!target.isUnsplit()) {
      shares.merge(new Share(target.shard(), counter, target.id()), delta, Long::sum);
    }
  }

  private Sum sumOf(Target target, int counter) {
    return sums.computeIfAbsent(new Key(target.id(), counter), absent -> new Sum(target, counter));
  }

  Future<?> write(SqlClient transaction) {
    return source.bypassedCache() && sums.size() > MAX_SINGLE_LOCKS
        ? LOCK_ALL.runOnCitus(transaction).compose(locked -> writeSums(transaction))
        : writeSums(transaction);
  }

  private Future<Void> writeSums(SqlClient transaction) {
    var columns = new ArrayColumns<>(sums.values().stream().sorted(LOCK_ORDER).toList());
    return ADD.run(
            transaction,
            columns.text(sum -> sum.target.id()),
            columns.ints(sum -> sum.counter),
            columns.ints(sum -> sum.target.type()),
            columns.longs(sum -> sum.net))
        .map(this::checkRanges)
        .compose(checked -> writeShares(transaction))
        .mapEmpty();
  }

  private Future<?> writeShares(SqlClient transaction) {
    if (shares.isEmpty()) {
      return succeededFuture();
    }
    var keys = new ArrayColumns<>(shares.keySet());
    Long[] deltas = shares.values().toArray(Long[]::new);
    return ADD_SHARES.run(
        transaction,
        keys.longs(Share::shard),
        keys.ints(Share::counter),
        deltas,
        keys.text(Share::target));
  }

  private CountRows checkRanges(RowSet<Row> totalRows) {
    for (Row row : totalRows) {
      var key = new Key(row.getString(0), row.getInteger(1));
      Sum sum = requireNonNull(sums.get(key));
      long total = row.getLong(2);
      sum.checkRange(total);
      source.totals().onTotal(sum.target.withShard(Target.UNSPLIT), sum.counter, total);
    }
    return this;
  }
}
