package io.tallygate.api.auth;

/** A token was rejected. The message goes to the client, and quotes no part of the token. */
public final class InvalidTokenException extends RuntimeException {
  InvalidTokenException(String fault) {
    super("The token " + fault + ".", null, false, false);
  }
}
