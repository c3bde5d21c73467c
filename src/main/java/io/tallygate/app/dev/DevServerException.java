package io.tallygate.app.dev;

/** A private server could not be started or stopped. The message is one line for the user. */
public final class DevServerException extends RuntimeException {
  DevServerException(String message) {
    super(message);
  }

  DevServerException(String message, Exception cause) {
    super(message + ": " + cause, cause);
  }
}
