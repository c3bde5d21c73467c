package io.tallygate.config;

/** Text that must stay out of logs and messages. It is empty where none was given. */
public record Secret(String reveal) {
  public static final Secret NONE = new Secret("");

  @Override
  public String toString() {
    return "(secret)";
  }
}
