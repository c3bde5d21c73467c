package io.tallygate.api.auth;

/** A token that proves nothing. The message is for its sender, and quotes no part of it. */
public final class InvalidTokenException extends RuntimeException {
  InvalidTokenException(String fault) {
    super("The token " + fault + ".", null, false, false);
  }
}
