package io.tallygate.config;

import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value that is read from files again and again, and keeps its last good state.
 *
 * <p>A half-written file can look valid: the first half of a key is a key too. A change therefore
 * takes effect only when two reads in a row agree on it.
 */
final class ReloadableValue<T> {
  private static final Logger log = LoggerFactory.getLogger(ReloadableValue.class);

  private sealed interface Reading<V> {}

  private record Good<V>(V value) implements Reading<V> {}

  private record Broken<V>(String reason) implements Reading<V> {}

  private final String name;
  private final Supplier<T> reader;
  private T value;
  private Reading<T> previous;
  private Reading<T> confirmed;

  /** The reader throws a {@link SettingsException} for a file that cannot be used. */
  ReloadableValue(String name, T value, Supplier<T> reader) {
    this.name = name;
    this.reader = reader;
    this.value = value;
    this.previous = new Good<>(value);
    this.confirmed = previous;
  }

  /** Reads the files, and returns the value to use, which is the same object unless it changed. */
  T reload() {
    Reading<T> reading = read();
    if (reading.equals(previous) && !reading.equals(confirmed)) {
      confirmed = reading;
      if (reading instanceof Good<T> good) {
        log.info("Read {} again", name);
        value = good.value();
      } else if (reading instanceof Broken<T> broken) {
        log.warn("Keeping {} as last read: {}", name, broken.reason());
      }
    }
    previous = reading;
    return value;
  }

  private Reading<T> read() {
    try {
      return new Good<>(reader.get());
    } catch (SettingsException e) {
      return new Broken<>(String.valueOf(e.getMessage()));
    }
  }
}
