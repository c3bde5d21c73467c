package io.tallygate.platform.postgres;

import io.vertx.core.buffer.Buffer;
import java.util.Collection;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Turns rows into the parallel arrays that {@code unnest} turns back into rows. */
public record ArrayColumns<T>(Collection<T> rows) {
  public String[] text(Function<T, String> value) {
    return column(new String[rows.size()], value);
  }

  public Integer[] ints(ToIntFunction<T> value) {
    return column(new Integer[rows.size()], value::applyAsInt);
  }

  public Long[] longs(ToLongFunction<T> value) {
    return column(new Long[rows.size()], value::applyAsLong);
  }

  public Buffer[] bytes(Function<T, byte[]> value) {
    return column(new Buffer[rows.size()], row -> Buffer.buffer(value.apply(row)));
  }

  private <V> V[] column(V[] values, Function<T, V> value) {
    int position = 0;
    for (T row : rows) {
      values[position++] = value.apply(row);
    }
    return values;
  }
}
