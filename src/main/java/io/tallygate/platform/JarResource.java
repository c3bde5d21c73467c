package io.tallygate.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Reads the text files that ship in the jar. */
public final class JarResource {
  private JarResource() {}

  /** Returns the folder of a webjar, whose name holds the version that the build chose. */
  public static String webjarFolder(String group, String name) {
    var pom = new Properties();
    try {
      pom.load(new StringReader(text("META-INF/maven/" + group + "/" + name + "/pom.properties")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "META-INF/resources/webjars/" + name + "/" + pom.getProperty("version") + "/";
  }

  public static String text(String path) {
    try {
      return Resources.toString(Resources.getResource(JarResource.class, "/" + path), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
