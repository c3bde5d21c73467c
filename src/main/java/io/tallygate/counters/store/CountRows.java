package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Counter;
import io.tallygate.model.Target;
import io.tallygate.model.WriteResult;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** The counts that one transaction moves: one write for each, however many changes moved it. */
final class CountRows {
  private static final SqlStatement MOVE = SqlStatement.load("counters/store/add_to_counts");
  private static final SqlStatement MOVE_SHARES =
      SqlStatement.load("counters/store/add_to_shard_counts");
  private static final Comparator<Movement> LOCK_ORDER =
      Comparator.<Movement, String>comparing(movement -> movement.target.id())
          .thenComparingInt(movement -> movement.counter);

  private final ChangeSource.TotalListener totals;
  private final Map<Key, Movement> movements = new HashMap<>();

  private final Map<Share, Long> shares = new HashMap<>();

  private record Key(String target, int counter) {}

  private record Share(long shard, int counter) {}

  /** How far a count moves in all, and how far it strays each way on the road there. */
  private static final class Movement {
    final Target target;
    final int counter;
    long net;
    long lowest;
    long highest;

    Movement(Target target, int counter) {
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

  CountRows(ChangeSource.TotalListener totals) {
    this.totals = totals;
  }

  void add(Change change, WriteResult result) {
    // Even a tombstone gets a count, so that a target with no counts is known to have no members.
    movementOf(change.target(), change.counter());
    result.forEachDelta(change, (counter, delta) -> move(change.target(), counter, delta));
  }

  private void move(Target target, int counter, long delta) {
    movementOf(target, counter).add(delta);
    if (!target.isUnsplit()) {
      shares.merge(new Share(target.shard(), counter), delta, Long::sum);
    }
  }

  private Movement movementOf(Target target, int counter) {
    return movements.computeIfAbsent(
        new Key(target.id(), counter), absent -> new Movement(target, counter));
  }

  Future<?> write(SqlClient transaction) {
    var columns = new ArrayColumns<>(movements.values().stream().sorted(LOCK_ORDER).toList());
    return MOVE.run(
            transaction,
            columns.text(movement -> movement.target.id()),
            columns.ints(movement -> movement.counter),
            columns.ints(movement -> movement.target.type()),
            columns.longs(movement -> movement.net))
        .map(this::checkRanges)
        .compose(checked -> writeShares(transaction));
  }

  private Future<?> writeShares(SqlClient transaction) {
    if (shares.isEmpty()) {
      return succeededFuture();
    }
    var keys = new ArrayColumns<>(shares.keySet());
    return MOVE_SHARES.run(
        transaction,
        keys.longs(Share::shard),
        keys.ints(Share::counter),
        shares.values().toArray(Long[]::new));
  }

  private CountRows checkRanges(RowSet<Row> moved) {
    for (Row row : moved) {
      var key = new Key(row.getString(0), row.getInteger(1));
      Movement movement = requireNonNull(movements.get(key));
      long total = row.getLong(2);
      movement.checkRange(total);
      totals.onTotal(movement.target.withShard(Target.UNSPLIT), movement.counter, total);
    }
    return this;
  }
}
