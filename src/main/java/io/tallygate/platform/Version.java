package io.tallygate.platform;

/**
 * The product's version. The build writes it to a resource, so that it is known outside a jar too.
 */
public final class Version {
  public static final String NUMBER = JarResource.text("io/tallygate/version.txt").strip();

  private Version() {}
}
