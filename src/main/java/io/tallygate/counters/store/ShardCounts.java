package io.tallygate.counters.store;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.tallygate.model.Count;
import io.tallygate.model.ShardLayout;
import io.vertx.sqlclient.Row;
import java.util.List;

/** What one snapshot says about the shards of a split target. */
final class ShardCounts {
  private final ShardLayout layout;
  private final Table<Long, Integer, Long> moved = HashBasedTable.create();

  /** The row is any of those about shares in {@code sql/counters/store/read_counts.sql}. */
  ShardCounts(Row row) {
    this.layout =
        new ShardLayout(
            List.of(row.getArrayOfLongs(4)), ShardLayout.State.valueOf(row.getString(5)));
  }

  void add(Row row) {
    if (row.getInteger(1) != null) {
      moved.put(row.getLong(3), row.getInteger(1), row.getLong(2));
    }
  }

  ShardLayout layout() {
    return layout;
  }

  /** The first shard has what the others have not, and so every count that PostgreSQL decides. */
  List<Count> of(long shard, List<Count> totals) {
    if (shard != layout.shards().get(0)) {
      return moved.row(shard).entrySet().stream()
          .map(share -> new Count(share.getKey(), share.getValue(), 0))
          .toList();
    }
    moved.row(shard).clear();
    return totals.stream()
        .map(
            total ->
                new Count(total.counter(), total.value() - sum(total.counter()), total.revision()))
        .toList();
  }

  private long sum(int counter) {
    return moved.column(counter).values().stream().mapToLong(value -> value).sum();
  }
}
