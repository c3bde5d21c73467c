package io.tallygate.ops.transfer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.RateLimiter;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Feeds batches from a blocking thread to a context, fetching each while the last is stored. */
final class BatchFeeder {
  private static final Duration MAX_RETRY_TIME = Duration.ofSeconds(30);
  private static final Duration RETRY_DELAY = Duration.ofMillis(500);

  /** With a rate, batches are small enough that the load is even within each second. */
  private static final int BATCHES_PER_SECOND = 20;

  /** A limiter that warms up saves no permits during a pause, so no burst follows one. */
  private static final Duration WARM_UP = Duration.ofMillis(1);

  private final Context context;
  private final long maxBatch;
  private final RateLimiter rate;

  /** Returns an empty batch after the last one. */
  @FunctionalInterface
  interface Batches<T> {
    List<T> next(int size) throws SQLException;
  }

  BatchFeeder(Context context, long rowsPerSecond) {
    this.context = context;
    this.maxBatch = Math.max(1, rowsPerSecond / BATCHES_PER_SECOND);
    this.rate = RateLimiter.create((double) rowsPerSecond, WARM_UP);
  }

  <T> void run(FileKind kind, long total, Batches<T> batches, Function<List<T>, Future<?>> store)
      throws SQLException {
    int size = (int) Math.min(kind.batchSize(), maxBatch);
    try (var progress = new ProgressBarPrinter("Storing " + kind, total)) {
      List<T> next = batches.next(size);
      while (!next.isEmpty()) {
        List<T> batch = next;
        rate.acquire(batch.size());
        Future<?> stored = start(() -> store.apply(batch).mapEmpty());
        next = batches.next(size);
        stored.await();
        progress.advance(batch.size());
      }
    }
  }

  /** Runs the work on the context, with retries. It fails only with a {@link TransferException}. */
  <T> Future<T> start(Supplier<Future<T>> work) {
    Promise<T> result = Promise.promise();
    context.runOnContext(now -> withRetries(work, Stopwatch.createStarted()).onComplete(result));
    return result.future();
  }

  private <T> Future<T> withRetries(Supplier<Future<T>> work, Stopwatch trying) {
    return succeededFuture()
        .compose(now -> work.get())
        .recover(cause -> awaitRetry(cause, trying).compose(waited -> withRetries(work, trying)));
  }

  private Future<Void> awaitRetry(Throwable cause, Stopwatch trying) {
    if (cause instanceof TransferException) {
      return failedFuture(cause);
    }
    String message = "The import stopped, and is safe to repeat: " + OutageLog.describe(cause);
    return trying.elapsed().compareTo(MAX_RETRY_TIME) < 0
        ? Timeouts.after(context.owner(), RETRY_DELAY)
        : failedFuture(new TransferException(message));
  }
}
