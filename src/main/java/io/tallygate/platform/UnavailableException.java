package io.tallygate.platform;

/** A store is known to be away, or a bound is reached. It carries no stack trace. */
public final class UnavailableException extends RuntimeException {
  public UnavailableException(String message) {
    super(message, null, false, false);
  }
}
