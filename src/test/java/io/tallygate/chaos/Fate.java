package io.tallygate.chaos;

import io.tallygate.testing.Reply;

/** What a client may conclude about a write, from the most certain success to certain failure. */
enum Fate {
  /** It must be stored, once. */
  CONFIRMED,
  /** It may be stored, at most once. */
  UNKNOWN,
  /** It must not be stored. */
  REFUSED;

  static Fate of(int status) {
    return switch (status / 100) {
      case 2 -> CONFIRMED;
      case 4 -> REFUSED;
      default -> UNKNOWN;
    };
  }

  /** A request that found nobody listening was never sent. */
  static Fate of(Reply reply) {
    boolean unsent = reply.status() == 0 && reply.text().contains("HttpHostConnectException");
    return unsent ? REFUSED : of(reply.status());
  }

  /** The fate of a write that was sent twice. */
  Fate or(Fate other) {
    return compareTo(other) <= 0 ? this : other;
  }
}
