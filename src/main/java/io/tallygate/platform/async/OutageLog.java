package io.tallygate.platform.async;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a fault once when it starts and once when it ends, however often it is reported. */
public final class OutageLog {
  private static final Logger log = LoggerFactory.getLogger(OutageLog.class);

  private final String subject;
  private final long graceNanos;
  private final AtomicBoolean ongoing = new AtomicBoolean();
  private volatile @Nullable Long failingSinceNanos;
  private volatile String latestCause = "";

  public OutageLog(String subject) {
    this(subject, Duration.ZERO);
  }

  /** A fault counts as an outage only once it has been reported for the whole grace period. */
  public OutageLog(String subject, Duration grace) {
    this.subject = subject;
    this.graceNanos = grace.toNanos();
  }

  public void began(Throwable cause) {
    latestCause = describe(cause);
    long now = System.nanoTime();
    long since = Objects.requireNonNullElse(failingSinceNanos, now);
    failingSinceNanos = since;
    if (now - since >= graceNanos && ongoing.compareAndSet(false, true)) {
      log.warn("{} is down: {}", subject, latestCause);
      log.debug("The cause was", cause);
    }
  }

  /** Forgets how long the fault has lasted, without saying that an outage is over. */
  public void restartGrace() {
    if (failingSinceNanos != null) {
      failingSinceNanos = null;
    }
  }

  public void ended() {
    restartGrace();
    if (ongoing.get() && ongoing.compareAndSet(true, false)) {
      log.info("{} is up again", subject);
    }
  }

  /** The latest cause that was reported, or empty if there is no outage. */
  public Optional<String> cause() {
    return ongoing.get() ? Optional.of(latestCause) : Optional.empty();
  }

  /** Describes a failure in one line, for an operator. */
  public static String describe(Throwable cause) {
    if (cause instanceof TimeoutException) {
      return "no answer in time";
    }
    String message = cause.getMessage();
    String line = message == null ? cause.toString() : message;
    // Some failures, such as a failed TLS handshake, give their reason only in the root cause.
    String root = Throwables.getRootCause(cause).getMessage();
    return (root == null || line.contains(root) ? line : line + ": " + root)
        .replaceAll("\\s+", " ");
  }
}
