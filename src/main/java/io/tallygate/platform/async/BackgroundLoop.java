package io.tallygate.platform.async;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats an asynchronous step until it is stopped, and never runs two at once. Each step returns
 * the delay before the next one.
 *
 * <p>Confined to the context that created it, except for {@link #wake}.
 */
public final class BackgroundLoop {
  private static final Logger log = LoggerFactory.getLogger(BackgroundLoop.class);
  private static final Duration DELAY_AFTER_FAILURE = Duration.ofSeconds(1);

  private final Context context;
  private final Supplier<Future<Duration>> step;
  private final AtomicBoolean wakeRequested = new AtomicBoolean();
  private Future<?> current = succeededFuture();
  private long timer = -1;
  private boolean stopped;

  /** The step should handle the failures that it expects. Any other is logged as a bug. */
  public BackgroundLoop(Context context, Supplier<Future<Duration>> step) {
    this.context = context;
    this.step = step;
  }

  /** Starts the loop, or skips its delay. A step that is running is left to finish first. */
  public void wake() {
    if (!wakeRequested.get() && wakeRequested.compareAndSet(false, true)) {
      context.runOnContext(ignored -> runIfRequested());
    }
  }

  /** Completes when the current step has ended. */
  public Future<Void> stop() {
    stopped = true;
    context.owner().cancelTimer(timer);
    return current.transform(ended -> succeededFuture());
  }

  private void runIfRequested() {
    if (stopped || !current.isComplete() || !wakeRequested.getAndSet(false)) {
      return;
    }
    context.owner().cancelTimer(timer);
    Promise<Void> ended = Promise.promise();
    current = ended.future();
    succeededFuture()
        .compose(ignored -> step.get())
        .onFailure(bug -> log.error("A background step failed", bug))
        .otherwise(DELAY_AFTER_FAILURE)
        .onSuccess(delay -> context.runOnContext(ignored -> scheduleNext(ended, delay)));
  }

  private void scheduleNext(Promise<Void> ended, Duration delay) {
    ended.complete();
    if (delay.isZero() || wakeRequested.get()) {
      wakeRequested.set(true);
      runIfRequested();
    } else if (!stopped) {
      timer = context.owner().setTimer(Math.max(1, delay.toMillis()), ignored -> wake());
    }
  }
}
