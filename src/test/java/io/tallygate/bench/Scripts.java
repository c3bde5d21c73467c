package io.tallygate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Scripts among the resources: this package's, or others' by a path from the root. */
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
