package io.tallygate.platform;

/** The product's version, read from a resource so that it is also known outside a jar. */
public final class Version {
  public static final String NUMBER = JarResource.text("io/tallygate/version.txt").strip();

  private Version() {}
}
