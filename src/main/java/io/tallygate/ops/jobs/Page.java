package io.tallygate.ops.jobs;

import static java.util.Objects.requireNonNull;

import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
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

  private static final Duration PAUSE = Duration.ofMillis(25);

  /** For work that needs no cursor, because each page takes whatever is left. */
  public static Page of(long count, boolean done) {
    return new Page(count, done ? null : START);
  }

  /** For a wait, which is repeated unless it is over. */
  public static Future<Page> ofWait(boolean over) {
    return over ? Future.succeededFuture(DONE) : new Page(0, START).afterPause();
  }

  /** For a page that is held up by other work, and should not be tried again at once. */
  public Future<Page> afterPause() {
    return Timeouts.after(requireNonNull(Vertx.currentContext()).owner(), PAUSE).map(this);
  }
}
