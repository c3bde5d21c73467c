package io.tallygate.support;

/** A store is known to be away, or a bound is reached. It carries no stack trace. */
public final class Unavailable extends RuntimeException {
  public Unavailable(String message) {
    super(message, null, false, false);
  }
}
