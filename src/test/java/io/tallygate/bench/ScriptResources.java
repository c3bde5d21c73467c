package io.tallygate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Reads scripts from the class path. A name is relative to this package, unless it starts with a
 * slash.
 */
final class ScriptResources {
  private ScriptResources() {}

  static String read(String name) {
    try {
      return Resources.toString(Resources.getResource(ScriptResources.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
