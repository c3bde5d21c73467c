package io.tallygate.config;

import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Some settings that may come from files, with the last good value that those held.
 *
 * <p>The first half of a key is a valid key, so a file that is being written cannot be told by its
 * content. A change therefore counts only once two reads in a row agree on it.
 */
final class Reloadable<T> {
  private static final Logger log = LoggerFactory.getLogger(Reloadable.class);

  private sealed interface Reading<V> {}

  private record Good<V>(V value) implements Reading<V> {}

  private record Broken<V>(String reason) implements Reading<V> {}

  private final String name;
  private final Supplier<T> reader;
  private T value;
  private Reading<T> previous;
  private Reading<T> confirmed;

  /** The reader throws a {@link SettingsException} for a file that cannot be used. */
  Reloadable(String name, T value, Supplier<T> reader) {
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
