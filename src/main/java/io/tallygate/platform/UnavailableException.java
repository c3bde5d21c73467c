package io.tallygate.platform;

/** A store is down, or a queue is full. This is expected, so it carries no stack trace. */
public final class UnavailableException extends RuntimeException {
  public UnavailableException(String message) {
    super(message, null, false, false);
  }
}
