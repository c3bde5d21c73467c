package io.tallygate.platform.redis;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One object for each partition. All are replaced at the first use after the number of partitions
 * has changed. Confined to one context.
 *
 * @param <T> the kind of object
 */
public final class PerPartition<T> {
  private final Supplier<List<Partition>> partitions;
  private final Function<Partition, T> create;
  private final Consumer<T> close;
  private List<T> values;

  public PerPartition(Supplier<List<Partition>> partitions, Function<Partition, T> create) {
    this(partitions, create, replaced -> {});
  }

  public PerPartition(
      Supplier<List<Partition>> partitions, Function<Partition, T> create, Consumer<T> close) {
    this.partitions = partitions;
    this.create = create;
    this.close = close;
    this.values = partitions.get().stream().map(create).toList();
  }

  /** Returns the objects in the order of the partitions. */
  public List<T> get() {
    List<Partition> current = partitions.get();
    if (current.size() != values.size()) {
      List<T> replaced = values;
      values = current.stream().map(create).toList();
      replaced.forEach(close);
    }
    return values;
  }
}
