package io.tallygate.app.dev;

/** A private server could not be started or stopped. The message is one line for the user. */
public final class DevException extends RuntimeException {
  DevException(String message) {
    super(message);
  }

  DevException(String message, Exception cause) {
    super(message + ": " + cause, cause);
  }
}
