package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change.Increment;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.IncrementId;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Stores the increments of one transaction that have no key. Each serial number is one bit in a
 * row's block of bits, which is set once that increment has been counted.
 */
final class UnkeyedIncrementRows {
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_serials");
  private static final SqlStatement UPDATE = SqlStatement.load("counters/store/update_serials");

  /** Stored rows depend on this size. */
  private static final int BLOCK_BITS = 1024;

  private final SortedMap<Key, Block> blocks =
      new TreeMap<>(Comparator.comparingLong(Key::origin).thenComparingLong(Key::block));

  private record Key(long origin, long block) {}

  private record Numbered(int bit, ChangeInTransaction<Increment> pending) {}

  private static final class Block {
    final List<Numbered> increments = new ArrayList<>();
    final BitSet seen = new BitSet(BLOCK_BITS);
    long latest;

    void applyTo(byte[] stored) {
      seen.or(BitSet.valueOf(stored));
      for (Numbered each : increments) {
        Increment increment = each.pending().change();
        boolean counts = !seen.get(each.bit()) && increment.delta() != 0;
        ChangeStatus status = counts ? ChangeStatus.CHANGED : ChangeStatus.UNCHANGED;
        each.pending().setResult(ChangeResult.of(status, null));
        seen.set(each.bit());
        latest = Math.max(latest, increment.at());
      }
    }
  }

  ChangeInTransaction<Increment> add(Increment increment, IncrementId.Serial serial) {
    var pending = new ChangeInTransaction<>(increment);
    var key = new Key(serial.origin(), serial.number() / BLOCK_BITS);
    var numbered = new Numbered((int) (serial.number() % BLOCK_BITS), pending);
    blocks.computeIfAbsent(key, absent -> new Block()).increments.add(numbered);
    return pending;
  }

  Future<?> write(SqlClient transaction) {
    if (blocks.isEmpty()) {
      return succeededFuture();
    }
    var keys = new ArrayColumns<>(blocks.keySet());
    Long[] origins = keys.longs(Key::origin);
    Long[] numbers = keys.longs(Key::block);
    return CLAIM
        .run(transaction, origins, numbers)
        .compose(claimed -> update(transaction, claimed, origins, numbers));
  }

  private Future<?> update(
      SqlClient transaction, RowSet<Row> claimed, Long[] origins, Long[] numbers) {
    for (Row row : claimed) {
      var key = new Key(row.getLong(0), row.getLong(1));
      requireNonNull(blocks.get(key)).applyTo(row.getBuffer(2).getBytes());
    }
    var columns = new ArrayColumns<>(blocks.values());
    Buffer[] bits = columns.bytes(block -> block.seen.toByteArray());
    return UPDATE.run(transaction, origins, numbers, bits, columns.longs(block -> block.latest));
  }
}
