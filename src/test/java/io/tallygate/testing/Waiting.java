package io.tallygate.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Waits for a condition, polling often enough that the wait can be timed. */
public final class Waiting {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  private Waiting() {}

  /** Returns once the condition holds. At the timeout it fails with the description. */
  public static void until(String description, Duration timeout, Callable<Boolean> condition) {
    Awaitility.await(description)
        .atMost(timeout)
        .pollDelay(Duration.ZERO)
        .pollInterval(POLL_INTERVAL)
        .dontCatchUncaughtExceptions()
        .until(condition);
  }
}
