package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change.Addition;
import io.tallygate.model.Identity;
import io.tallygate.model.Outcome;
import io.tallygate.model.Verdict;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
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
final class SerialRows {
  private static final Statement CLAIM = Statement.load("store/claim_serials");
  private static final Statement UPDATE = Statement.load("store/update_serials");

  /** Part of the stored format. */
  private static final int BLOCK_BITS = 1024;

  private final SortedMap<Key, Block> blocks =
      new TreeMap<>(Comparator.comparingLong(Key::origin).thenComparingLong(Key::block));

  private record Key(long origin, long block) {}

  private record Numbered(int bit, Judged<Addition> addition) {}

  private static final class Block {
    final List<Numbered> additions = new ArrayList<>();
    final BitSet seen = new BitSet(BLOCK_BITS);
    long latest;

    void judge(byte[] stored) {
      seen.or(BitSet.valueOf(stored));
      for (Numbered each : additions) {
        Addition addition = each.addition().change();
        boolean counts = !seen.get(each.bit()) && addition.delta() != 0;
        each.addition().decide(Outcome.of(counts ? Verdict.CHANGED : Verdict.UNCHANGED, null));
        seen.set(each.bit());
        latest = Math.max(latest, addition.at());
      }
    }
  }

  Judged<Addition> add(Addition addition, Identity.Serial serial) {
    var judged = new Judged<>(addition);
    var key = new Key(serial.origin(), serial.number() / BLOCK_BITS);
    var numbered = new Numbered((int) (serial.number() % BLOCK_BITS), judged);
    blocks.computeIfAbsent(key, absent -> new Block()).additions.add(numbered);
    return judged;
  }

  Future<?> write(SqlClient transaction) {
    if (blocks.isEmpty()) {
      return succeededFuture();
    }
    var keys = new Columns<>(blocks.keySet());
    Long[] origins = keys.longs(Key::origin);
    Long[] numbers = keys.longs(Key::block);
    return CLAIM
        .run(transaction, origins, numbers)
        .compose(
            claimed -> {
              claimed.forEach(this::judge);
              var judged = new Columns<>(blocks.values());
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
