package io.tallygate.ops.jobs;

import org.jspecify.annotations.Nullable;

/**
 * The result of one piece of a {@link Phase}'s work.
 *
 * @param count what to add to the phase's progress counter
 * @param next the cursor at which the phase continues, or null if it is done
 */
public record Page(long count, @Nullable String next) {
  /** The cursor with which each phase starts. */
  public static final String START = "0";

  public static final Page DONE = new Page(0, null);

  /** For work that needs no cursor, because each page takes whatever is left. */
  public static Page of(long count, boolean done) {
    return new Page(count, done ? null : START);
  }

  /** For a wait, which is repeated if it has timed out. */
  public static Page ofWait(boolean over) {
    return of(0, over);
  }
}
