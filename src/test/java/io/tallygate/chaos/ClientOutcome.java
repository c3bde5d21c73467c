package io.tallygate.chaos;

import io.tallygate.testing.Reply;

/**
 * What a client can conclude about a write from the reply. {@link #or} relies on the order, from
 * certain success to certain failure.
 */
enum ClientOutcome {
  /** It must be stored, once. */
  CONFIRMED,
  /** It may be stored, at most once. */
  UNKNOWN,
  /** It must not be stored. */
  REFUSED;

  static ClientOutcome of(int status) {
    return switch (status / 100) {
      case 2 -> CONFIRMED;
      case 4 -> REFUSED;
      default -> UNKNOWN;
    };
  }

  /** A request whose connection was refused was never sent, so its write must not be stored. */
  static ClientOutcome of(Reply reply) {
    boolean unsent = reply.status() == 0 && reply.text().contains("HttpHostConnectException");
    return unsent ? REFUSED : of(reply.status());
  }

  /** Combines the outcomes of two attempts at the same write. */
  ClientOutcome or(ClientOutcome other) {
    return compareTo(other) <= 0 ? this : other;
  }
}
