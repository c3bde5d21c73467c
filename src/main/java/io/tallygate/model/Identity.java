package io.tallygate.model;

/** What tells a second copy of an addition from a second addition. */
public sealed interface Identity {

  /** A caller's idempotency key, with its scope on the target. With no user, that is empty. */
  record Key(int counter, String user, String text) implements Identity {}

  /** Given by a gateway: each event loop draws a random origin, and numbers from zero. */
  record Serial(long origin, long number) implements Identity {}
}
