package io.tallygate.counters.store;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.tallygate.model.Count;
import io.tallygate.model.ShardLayout;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.stream.Stream;

/** The layout of a split target, and each shard's share of its counts, from one snapshot. */
final class ShardCounts {
  private final ShardLayout layout;
  private final Table<Long, Integer, Long> shares = HashBasedTable.create();

  /** Takes the layout from any of the rows about shares that {@code read_counts.sql} returns. */
  ShardCounts(Row row) {
    this.layout =
        new ShardLayout(
            List.of(row.getArrayOfLongs(4)), ShardLayout.State.valueOf(row.getString(5)));
  }

  void add(Row row) {
    if (row.getInteger(1) != null) {
      shares.put(row.getLong(3), row.getInteger(1), row.getLong(2));
    }
  }

  ShardLayout layout() {
    return layout;
  }

  /**
   * The first shard gets the rest of each total, so all of a count that PostgreSQL decides. Every
   * shard gets the target's access.
   */
  List<Count> of(long shard, List<Count> totals) {
    if (shard != layout.shards().get(0)) {
      Stream<Count> own =
          shares.row(shard).entrySet().stream()
              .map(share -> new Count(share.getKey(), share.getValue(), 0));
      return Stream.concat(own, totals.stream().filter(Count::isAccess)).toList();
    }
    shares.row(shard).clear();
    return totals.stream().map(this::remainderOf).toList();
  }

  private Count remainderOf(Count total) {
    long others = shares.column(total.counter()).values().stream().mapToLong(value -> value).sum();
    return new Count(total.counter(), total.value() - others, total.revision());
  }
}
