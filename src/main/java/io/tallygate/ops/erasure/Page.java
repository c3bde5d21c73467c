package io.tallygate.ops.erasure;

import org.jspecify.annotations.Nullable;

/**
 * The result of one step of an erase.
 *
 * @param count what to add to the phase's progress counter
 * @param next the cursor at which the phase continues, or null if it is done
 */
record Page(long count, @Nullable String next) {
  static final String START = "0";

  /** For work that needs no cursor, because each step takes whatever is left. */
  static Page of(long count, boolean done) {
    return new Page(count, done ? null : START);
  }
}
