package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change.Increment;
import io.tallygate.model.IncrementId;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The additions of one transaction that have no key. Each costs one bit in a block. */
final class SerialNumberRows {
  private static final SqlStatement CLAIM = SqlStatement.load("counters/store/claim_serials");
  private static final SqlStatement UPDATE = SqlStatement.load("counters/store/update_serials");

  /** Part of the stored format. */
  private static final int BLOCK_BITS = 1024;

  private final SortedMap<Key, Block> blocks =
      new TreeMap<>(Comparator.comparingLong(Key::origin).thenComparingLong(Key::block));

  private record Key(long origin, long block) {}

  private record Numbered(int bit, PendingChange<Increment> addition) {}

  private static final class Block {
    final List<Numbered> additions = new ArrayList<>();
    final BitSet seen = new BitSet(BLOCK_BITS);
    long latest;

    void judge(byte[] stored) {
      seen.or(BitSet.valueOf(stored));
      for (Numbered each : additions) {
        Increment increment = each.addition().change();
        boolean counts = !seen.get(each.bit()) && increment.delta() != 0;
        each.addition()
            .setResult(WriteResult.of(counts ? WriteStatus.CHANGED : WriteStatus.UNCHANGED, null));
        seen.set(each.bit());
        latest = Math.max(latest, increment.at());
      }
    }
  }

  PendingChange<Increment> add(Increment increment, IncrementId.Serial serial) {
    var pending = new PendingChange<>(increment);
    var key = new Key(serial.origin(), serial.number() / BLOCK_BITS);
    var numbered = new Numbered((int) (serial.number() % BLOCK_BITS), pending);
    blocks.computeIfAbsent(key, absent -> new Block()).additions.add(numbered);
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
        .compose(
            claimed -> {
              claimed.forEach(this::judge);
              var judged = new ArrayColumns<>(blocks.values());
              return UPDATE.run(
                  transaction,
                  origins,
                  numbers,
                  judged.bytes(block -> block.seen.toByteArray()),
                  judged.longs(block -> block.latest));
            });
  }

  private void judge(Row claimed) {
    var key = new Key(claimed.getLong(0), claimed.getLong(1));
    requireNonNull(blocks.get(key)).judge(claimed.getBuffer(2).getBytes());
  }
}
