package io.tallygate.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads the text files that ship in the jar. */
public final class Resource {
  private Resource() {}

  public static String text(String path) {
    try {
      return Resources.toString(Resources.getResource(Resource.class, "/" + path), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
