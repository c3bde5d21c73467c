package io.tallygate.platform.async;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Timer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns many small calls into few large ones. Items that arrive while a batch is in flight are sent
 * together as the next batch. So a lone item leaves at once, and batches grow with the load.
 *
 * <p>Confined to one context, with at most one batch in flight.
 *
 * @param <T> an item
 * @param <R> the result for one item
 */
public final class Batcher<T, R> {
  /** A caller that has waited this long may have given up, so its item is no longer sent. */
  public static final Duration MAX_WAIT = Duration.ofSeconds(3);

  /** A batch of this many callers earns the longest linger, and a smaller one its share. */
  private static final int CALLERS_FOR_MAX_LINGER = 16;

  private final Context context;
  private final Limits limits;
  private final ToIntFunction<T> weightOf;
  private final Function<List<T>, Future<List<R>>> send;
  private final Deque<Submission<T, R>> queue = new ArrayDeque<>();
  private int queueWeight;
  private boolean busy;
  private Duration maxLinger = Duration.ZERO;
  private @Nullable Timer lingering;
  private int awaitedCallers;

  /**
   * Limits on the sum of the items' weights.
   *
   * @param batch a batch stays within this, unless a single submission is heavier
   * @param queue the queue is full at this weight
   */
  public record Limits(int batch, int queue) {}

  private record Submission<T, R>(
      List<T> items, int weight, long sinceNanos, Promise<List<R>> results) {}

  /** {@code send} must end within a timeout, and return one result for each item, in order. */
  public Batcher(
      Context context,
      Limits limits,
      ToIntFunction<T> weightOf,
      Function<List<T>, Future<List<R>>> send) {
    this.context = context;
    this.limits = limits;
    this.weightOf = weightOf;
    this.send = send;
  }

  /**
   * Makes a busy batcher wait, for up to this long after each batch, until as many callers have
   * come as it has just answered. This suits a call whose fixed cost is high.
   */
  public Batcher<T, R> lingeringUpTo(Duration limit) {
    maxLinger = limit;
    return this;
  }

  public Future<R> submit(T item) {
    return submit(item, System.nanoTime());
  }

  public Future<R> submit(T item, long sinceNanos) {
    return submitAll(List.of(item), sinceNanos).map(results -> results.get(0));
  }

  /**
   * Queues items that must go in the same batch. The future fails as that batch does, or with
   * {@link Problem#OVERLOADED} if the queue is full or they wait too long.
   *
   * @param sinceNanos the {@link System#nanoTime} from which {@link #MAX_WAIT} counts
   */
  public Future<List<R>> submitAll(List<T> items, long sinceNanos) {
    if (queueWeight >= limits.queue()) {
      return failedFuture(new ProblemException(Problem.OVERLOADED));
    }
    int weight = 0;
    for (T item : items) {
      weight += weightOf.applyAsInt(item);
    }
    Promise<List<R>> results = Promise.promise();
    queue.add(new Submission<>(items, weight, sinceNanos, results));
    queueWeight += weight;
    if (!busy) {
      busy = true;
      sendSoon();
    } else if (lingering != null && hasEnough()) {
      lingering.cancel();
      stopLingering();
    }
    return results.future();
  }

  /** Fails everything that is still in the queue. */
  public void failQueued(Throwable cause) {
    var failed = List.copyOf(queue);
    queue.clear();
    queueWeight = 0;
    failed.forEach(submission -> submission.results().fail(cause));
  }

  /**
   * An event loop runs a timer only after it has read every socket that is ready. So the shortest
   * possible timer lets all requests that have already arrived join the batch.
   */
  private void sendSoon() {
    context
        .owner()
        .timer(1, TimeUnit.NANOSECONDS)
        .onSuccess(fired -> context.runOnContext(ignored -> sendNext()));
  }

  private boolean hasEnough() {
    return queue.size() >= awaitedCallers || queueWeight >= limits.batch();
  }

  private void scheduleNext(int answeredCallers) {
    long nanos =
        maxLinger.toNanos()
            / CALLERS_FOR_MAX_LINGER
            * Math.min(answeredCallers, CALLERS_FOR_MAX_LINGER);
    if (nanos == 0 || answeredCallers == 1 || hasEnough()) {
      sendSoon();
    } else {
      lingering = context.owner().timer(nanos, TimeUnit.NANOSECONDS);
      lingering.onSuccess(fired -> stopLingering());
    }
  }

  private void stopLingering() {
    if (lingering != null) {
      lingering = null;
      sendSoon();
    }
  }

  private void sendNext() {
    List<Submission<T, R>> batch = takeBatch();
    busy = !batch.isEmpty();
    if (busy) {
      var items = new ArrayList<T>(batch.size());
      batch.forEach(submission -> items.addAll(submission.items()));
      succeededFuture(items).compose(send).onComplete(ended -> complete(batch, ended));
    }
  }

  private List<Submission<T, R>> takeBatch() {
    var batch = new ArrayList<Submission<T, R>>();
    long oldestAllowed = System.nanoTime() - MAX_WAIT.toNanos();
    int weight = 0;
    while (!queue.isEmpty()
        && (batch.isEmpty() || weight + queue.getFirst().weight() <= limits.batch())) {
      Submission<T, R> next = queue.remove();
      queueWeight -= next.weight();
      if (next.sinceNanos() - oldestAllowed < 0) {
        next.results().fail(new ProblemException(Problem.OVERLOADED));
      } else {
        batch.add(next);
        weight += next.weight();
      }
    }
    return batch;
  }

  private void complete(List<Submission<T, R>> batch, AsyncResult<List<R>> ended) {
    awaitedCallers = queue.size() + batch.size();
    try {
      answer(batch, ended);
    } finally {
      scheduleNext(batch.size());
    }
  }

  private void answer(List<Submission<T, R>> batch, AsyncResult<List<R>> ended) {
    int from = 0;
    for (Submission<T, R> submission : batch) {
      int to = from + submission.items().size();
      submission
          .results()
          .complete(ended.succeeded() ? ended.result().subList(from, to) : null, ended.cause());
      from = to;
    }
  }
}
