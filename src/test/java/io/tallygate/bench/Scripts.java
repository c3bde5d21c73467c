package io.tallygate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The Lua scripts among this package's resources. */
final class Scripts {
  private Scripts() {}

  static String read(String name) {
    try {
      return Resources.toString(Resources.getResource(Scripts.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
