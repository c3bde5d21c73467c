package io.tallygate.platform.postgres;

import io.vertx.core.buffer.Buffer;
import java.util.Collection;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Turns rows into the parallel arrays that {@code unnest} turns back into rows. */
public record ArrayColumns<T>(Collection<T> rows) {
  public String[] text(Function<T, String> value) {
    return rows.stream().map(value).toArray(String[]::new);
  }

  public Integer[] ints(ToIntFunction<T> value) {
    return rows.stream().map(value::applyAsInt).toArray(Integer[]::new);
  }

  public Long[] longs(ToLongFunction<T> value) {
    return rows.stream().map(value::applyAsLong).toArray(Long[]::new);
  }

  public Buffer[] bytes(Function<T, byte[]> value) {
    return rows.stream().map(value).map(Buffer::buffer).toArray(Buffer[]::new);
  }
}
