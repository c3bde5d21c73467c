package io.tallygate.counters.replay;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Comparators;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.drain.DrainVerticle;
import io.tallygate.model.Change;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds a second copy of every acknowledged change, which makes the loss of Redis harmless.
 *
 * <p>Invariant: a batch leaves the buffer only when the stored watermark of its own epoch has
 * passed it, or when it has been replayed into PostgreSQL from here. A replay starts as soon as
 * Redis is unreachable or in a new epoch.
 *
 * <p>There is one for each event loop and partition, confined to that loop.
 */
public final class ReplayBuffer {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final Duration MIN_POLL_INTERVAL = Duration.ofMillis(2);
  private static final Duration DURABLE_TIMEOUT = Duration.ofSeconds(4);
  private static final Duration WAIT_FOR_TURN = Duration.ofMillis(10);
  private static final int CHANGES_PER_REPLAY = 4000;

  private final Partition partition;
  private final CacheClient cache;
  private final DrainVerticle drain;
  private final Replayer replayer;
  private final ReplayBufferBudget budget;
  private final BackgroundLoop polling;
  private final BackgroundLoop replaying;

  /** The batches that the drain is expected to store, oldest first. */
  private final Deque<RetainedBatch> draining = new ArrayDeque<>();

  /** The batches that must be stored from here, oldest first. */
  private final Deque<RetainedBatch> toReplay = new ArrayDeque<>();

  /** The batches in either queue that a durable write waits for, oldest first. */
  private final Set<RetainedBatch> awaited = new LinkedHashSet<>();

  private volatile @Nullable RetainedBatch oldest;
  private final Runnable unregister;
  private boolean closed;

  public ReplayBuffer(
      Context context,
      Partition partition,
      CacheClient cache,
      DrainVerticle drain,
      Replayer replayer,
      ReplayBufferBudget budget) {
    this.partition = partition;
    this.cache = cache;
    this.drain = drain;
    this.replayer = replayer;
    this.budget = budget;
    this.polling = new BackgroundLoop(context, this::poll);
    this.replaying = new BackgroundLoop(context, this::replay);
    this.unregister = budget.register(this::oldestAge);
    polling.wake();
  }

  /** Whether the gateway holds so much that it must not acknowledge more. */
  public boolean isFull() {
    return budget.isFull();
  }

  /**
   * Keeps the changes that a script call accepted. It must come before their callers are answered.
   */
  public void retain(CacheClient.Reply reply) {
    releaseStored(reply.watermarks());
    if (reply.accepted() > 0) {
      var batch = new RetainedBatch(reply);
      draining.add(batch);
      budget.add(batch.bytes(), batch.size());
      updateOldest();
    }
  }

  /**
   * Completes when PostgreSQL has a change of the batch that was just retained. Fails with a {@link
   * ProblemException} if PostgreSQL refuses the change, or takes too long.
   */
  public Future<Void> awaitStored(Change change) {
    RetainedBatch batch = draining.getLast();
    if (awaited.add(batch)) {
      drain.wake(partition);
      polling.wake();
    }
    return batch.awaitStored(change);
  }

  /** Stops waiting for the drain, and stores everything in the buffer from here. */
  public void replayAll() {
    if (!draining.isEmpty()) {
      toReplay.addAll(draining);
      draining.clear();
      replaying.wake();
    }
  }

  /** Replays what is left, and then stops for good. Nothing may be retained after this call. */
  public void close() {
    closed = true;
    replayAll();
  }

  public boolean isClosed() {
    return closed;
  }

  private void releaseStored(Watermarks watermarks) {
    while (!draining.isEmpty()) {
      if (draining.getFirst().needsReplay(watermarks)) {
        toReplay.add(draining.remove());
        replaying.wake();
      } else if (draining.getFirst().isStored(watermarks)) {
        release(draining.remove(), List.of());
      } else {
        break;
      }
    }
    updateOldest();
  }

  /** Every write brings the watermarks with it. This gets them when no further write comes. */
  private Future<Duration> poll() {
    if (closed && toReplay.isEmpty()) {
      polling.stop();
      replaying.stop();
      unregister.run();
    }
    Future<?> polled =
        draining.isEmpty()
            ? succeededFuture()
            : cache
                .watermarks(partition)
                .onSuccess(this::releaseStored)
                .onFailure(failure -> replayAll());
    return polled.transform(ended -> succeededFuture(delayOfNextPoll()));
  }

  /** Polls often while a durable write is young, and times out those that are too old. */
  private Duration delayOfNextPoll() {
    for (Iterator<RetainedBatch> batches = awaited.iterator(); batches.hasNext(); ) {
      RetainedBatch batch = batches.next();
      Duration age = batch.age();
      if (age.compareTo(DURABLE_TIMEOUT) < 0) {
        return Comparators.min(MIN_POLL_INTERVAL.plus(age.dividedBy(8)), POLL_INTERVAL);
      }
      batches.remove();
      batch.timeOutWaiters();
    }
    return POLL_INTERVAL;
  }

  private Future<Duration> replay() {
    if (toReplay.isEmpty() || !replayer.isDatabaseUp()) {
      return succeededFuture(POLL_INTERVAL);
    }
    if (replayer.isBusy()) {
      return succeededFuture(WAIT_FOR_TURN);
    }
    List<RetainedBatch> batches = nextToReplay();
    return replayer
        .replay(batches)
        .onSuccess(
            refused -> {
              batches.forEach(replayed -> release(toReplay.remove(), refused));
              updateOldest();
            })
        .map(Duration.ZERO)
        .otherwise(POLL_INTERVAL);
  }

  private List<RetainedBatch> nextToReplay() {
    var batches = new ArrayList<RetainedBatch>();
    int changes = 0;
    for (Iterator<RetainedBatch> all = toReplay.iterator();
        all.hasNext() && changes < CHANGES_PER_REPLAY; ) {
      RetainedBatch batch = all.next();
      batches.add(batch);
      changes += batch.size();
    }
    return batches;
  }

  private void release(RetainedBatch batch, List<Change> refused) {
    budget.add(-batch.bytes(), -batch.size());
    if (awaited.remove(batch)) {
      batch.completeWaiters(refused);
    }
  }

  private void updateOldest() {
    oldest = toReplay.isEmpty() ? draining.peek() : toReplay.peek();
  }

  /** Safe from any thread. */
  private Duration oldestAge() {
    RetainedBatch batch = oldest;
    return batch == null ? Duration.ZERO : batch.age();
  }
}
