package io.tallygate.config;

/** Text that must stay out of logs and messages. It is empty if none was given. */
public record Secret(String reveal) {
  public static final Secret NONE = new Secret("");

  boolean isEmpty() {
    return reveal.isEmpty();
  }

  @Override
  public String toString() {
    return "(secret)";
  }
}
