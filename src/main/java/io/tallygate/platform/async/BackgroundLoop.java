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
 * Runs an asynchronous step over and over, never two at once, until it is stopped. Each step says
 * how long to rest before the next.
 *
 * <p>Confined to the context that created it, except for {@link #wake}.
 */
public final class BackgroundLoop {
  private static final Logger log = LoggerFactory.getLogger(BackgroundLoop.class);
  private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(1);

  private final Context context;
  private final Supplier<Future<Duration>> step;
  private final AtomicBoolean wanted = new AtomicBoolean();
  private Future<?> current = succeededFuture();
  private long timer = -1;
  private boolean stopped;

  /** The step handles the faults that it expects. Any other is logged as a defect. */
  public BackgroundLoop(Context context, Supplier<Future<Duration>> step) {
    this.context = context;
    this.step = step;
  }

  /** Runs the next step as soon as the current one, if any, has ended. */
  public void wake() {
    if (!wanted.get() && wanted.compareAndSet(false, true)) {
      context.runOnContext(ignored -> runIfWanted());
    }
  }

  /** Completes when the current step has ended. */
  public Future<Void> stop() {
    stopped = true;
    context.owner().cancelTimer(timer);
    return current.transform(ended -> succeededFuture());
  }

  private void runIfWanted() {
    if (stopped || !current.isComplete() || !wanted.getAndSet(false)) {
      return;
    }
    context.owner().cancelTimer(timer);
    Promise<Void> ended = Promise.promise();
    current = ended.future();
    succeededFuture()
        .compose(ignored -> step.get())
        .onFailure(defect -> log.error("A background step failed", defect))
        .otherwise(REST_AFTER_FAILURE)
        .onSuccess(rest -> context.runOnContext(ignored -> rest(ended, rest)));
  }

  private void rest(Promise<Void> ended, Duration rest) {
    ended.complete();
    if (rest.isZero() || wanted.get()) {
      wanted.set(true);
      runIfWanted();
    } else if (!stopped) {
      timer = context.owner().setTimer(Math.max(1, rest.toMillis()), ignored -> wake());
    }
  }
}
