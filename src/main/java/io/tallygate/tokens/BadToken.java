package io.tallygate.tokens;

/** A token that proves nothing. The message is for its sender, and quotes no part of it. */
public final class BadToken extends RuntimeException {
  BadToken(String fault) {
    super("The token " + fault + ".", null, false, false);
  }
}
