package io.tallygate.testing;

/** For tests of what a command prints. */
public final class ProductLog {
  /** Makes a child JVM log as the jar does, and not by the settings on the test class path. */
  public static final String FLAG = "-Dlogback.configurationFile=logback.xml";

  private ProductLog() {}
}
