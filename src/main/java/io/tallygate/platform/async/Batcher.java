package io.tallygate.platform.async;

import static io.vertx.core.Future.succeededFuture;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.internal.ContextInternal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends whatever has gathered while the last batch was out. There is no timer: a lone item leaves
 * at once, and batches grow with the load.
 *
 * <p>Confined to one context, with at most one batch in flight.
 */
public final class Batcher<T> {
  private static final Logger log = LoggerFactory.getLogger(Batcher.class);

  private final Context context;
  private final Limits limits;
  private final ToIntFunction<T> weight;
  private final Function<List<T>, Future<?>> send;
  private final Deque<T> waiting = new ArrayDeque<>();
  private int waitingWeight;
  private boolean busy;

  /**
   * Bounds, by weight.
   *
   * @param batch the most that a batch of several items weighs
   * @param waiting the queue takes no further item once it weighs this much
   */
  public record Limits(int batch, int waiting) {}

  /** {@code send} sees to its items whatever happens, and its future ends within a bound. */
  public Batcher(
      Context context, Limits limits, ToIntFunction<T> weight, Function<List<T>, Future<?>> send) {
    this.context = context;
    this.limits = limits;
    this.weight = weight;
    this.send = send;
  }

  /** Returns false if the queue is full. */
  public boolean offer(T item) {
    if (waitingWeight >= limits.waiting()) {
      return false;
    }
    waiting.add(item);
    waitingWeight += weight.applyAsInt(item);
    if (!busy) {
      busy = true;
      sendSoon();
    }
    return true;
  }

  /** Empties the queue. */
  public List<T> takeWaiting() {
    var taken = List.copyOf(waiting);
    waiting.clear();
    waitingWeight = 0;
    return taken;
  }

  /** Netty runs a scheduled task only once it has read every socket that is ready. */
  @SuppressWarnings("FutureReturnValueIgnored") // it only hands over
  private void sendSoon() {
    ((ContextInternal) context)
        .nettyEventLoop()
        .schedule(() -> context.runOnContext(ignored -> sendNext()), 0, TimeUnit.NANOSECONDS);
  }

  private void sendNext() {
    busy = !waiting.isEmpty();
    if (busy) {
      succeededFuture(takeBatch())
          .compose(send::apply)
          .onFailure(defect -> log.error("A batch was dropped", defect))
          .onComplete(ended -> sendSoon());
    }
  }

  private List<T> takeBatch() {
    var batch = new ArrayList<T>();
    int batchWeight = 0;
    while (!waiting.isEmpty()) {
      int more = weight.applyAsInt(waiting.getFirst());
      if (batchWeight + more > limits.batch() && !batch.isEmpty()) {
        break;
      }
      batch.add(waiting.remove());
      batchWeight += more;
    }
    waitingWeight -= batchWeight;
    return batch;
  }
}
