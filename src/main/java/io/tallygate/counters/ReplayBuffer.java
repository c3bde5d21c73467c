package io.tallygate.counters;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The second copy of every acknowledged change, which makes the loss of Redis harmless.
 *
 * <p>Invariant: a batch leaves only when the stored mark of its own epoch has passed it, or when it
 * has been stored from here. That rescue starts as soon as Redis is out of sight or in a new epoch.
 *
 * <p>One for each event loop and partition, confined to that loop.
 */
final class ReplayBuffer {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final Duration SHORTEST_POLL = Duration.ofMillis(2);
  private static final Duration DURABLE_LIMIT = Duration.ofSeconds(4);
  private static final Duration WAIT_FOR_TURN = Duration.ofMillis(10);
  private static final int RESCUE_CHANGES = 4000;

  private final Partition partition;
  private final CachedPath.Shared shared;
  private final BackgroundLoop poll;
  private final BackgroundLoop rescue;

  /** Left to the drain, oldest first. */
  private final Deque<RetainedBatch> watched = new ArrayDeque<>();

  /** To be stored from here, oldest first. */
  private final Deque<RetainedBatch> orphaned = new ArrayDeque<>();

  /** Those of both kinds that durable requests wait for, oldest first. */
  private final Set<RetainedBatch> awaited = new LinkedHashSet<>();

  private volatile @Nullable RetainedBatch oldest;

  ReplayBuffer(Partition partition, CachedPath.Shared shared) {
    this.partition = partition;
    this.shared = shared;
    this.poll = new BackgroundLoop(shared.context(), this::poll);
    this.rescue = new BackgroundLoop(shared.context(), this::rescue);
    shared.custody().register(() -> age(oldest));
    poll.wake();
  }

  void keep(CacheClient.Reply applied) {
    var batch = new RetainedBatch(applied);
    watched.add(batch);
    shared.custody().adjust(batch.bytes(), batch.size());
    noteOldest();
  }

  /** Holds back the answer to a request of the batch that was kept last. */
  void answerOnceStored(Ticket ticket, Answer answer) {
    RetainedBatch batch = watched.getLast();
    batch.answerOnceStored(ticket, answer);
    if (awaited.add(batch)) {
      shared.drain().wake(partition);
      poll.wake();
    }
  }

  void saw(Watermarks watermarks) {
    while (!watched.isEmpty()) {
      if (watched.getFirst().isBeyond(watermarks)) {
        orphaned.add(watched.remove());
        rescue.wake();
      } else if (watched.getFirst().isStoredBy(watermarks)) {
        release(watched.remove(), List.of());
      } else {
        break;
      }
    }
    noteOldest();
  }

  /** Stops relying on Redis for everything that is kept now. */
  void lostSight() {
    if (!watched.isEmpty()) {
      orphaned.addAll(watched);
      watched.clear();
      rescue.wake();
    }
  }

  private Future<Duration> poll() {
    Future<?> looked =
        watched.isEmpty()
            ? succeededFuture()
            : shared
                .cache()
                .watermarks(partition)
                .onSuccess(this::saw)
                .onFailure(failure -> lostSight());
    return looked.transform(ended -> succeededFuture(nextPoll()));
  }

  /** Looks often while a durable request is young, and gives up on one that is old. */
  private Duration nextPoll() {
    for (Iterator<RetainedBatch> batches = awaited.iterator(); batches.hasNext(); ) {
      RetainedBatch batch = batches.next();
      Duration age = age(batch);
      if (age.compareTo(DURABLE_LIMIT) < 0) {
        return Collections.min(List.of(SHORTEST_POLL.plus(age.dividedBy(8)), POLL_INTERVAL));
      }
      batch.stopWaiting();
      batches.remove();
    }
    return POLL_INTERVAL;
  }

  private Future<Duration> rescue() {
    if (orphaned.isEmpty() || !shared.ledger().database().isUp()) {
      return succeededFuture(POLL_INTERVAL);
    }
    if (!shared.rescues().tryAcquire()) {
      return succeededFuture(WAIT_FOR_TURN);
    }
    var changes = new ArrayList<Change>();
    int count = 0;
    for (Iterator<RetainedBatch> it = orphaned.iterator();
        it.hasNext() && changes.size() < RESCUE_CHANGES;
        count++) {
      changes.addAll(it.next().changes());
    }
    int rescued = count;
    return shared
        .ledger()
        .deadLetters()
        .storeOrDeadLetter(changes, ChangeSource.DIRECT, Micros.now())
        .compose(refused -> makeFinal(rescued, refused).map(refused))
        .andThen(ended -> shared.rescues().release())
        .onSuccess(refused -> releaseOrphans(rescued, refused))
        .map(Duration.ZERO)
        .otherwise(POLL_INTERVAL);
  }

  /** A durable request is about to be told of its refusal, so no replay may store it. */
  private Future<?> makeFinal(int count, List<Change> refused) {
    return shared
        .ledger()
        .deadLetters()
        .makeFinal(
            orphaned.stream()
                .limit(count)
                .flatMap(RetainedBatch::awaitedChanges)
                .filter(Set.copyOf(refused)::contains)
                .toList());
  }

  private void releaseOrphans(int count, List<Change> refused) {
    for (int i = 0; i < count; i++) {
      release(orphaned.remove(), refused);
    }
    noteOldest();
  }

  private void release(RetainedBatch batch, List<Change> refused) {
    shared.custody().adjust(-batch.bytes(), -batch.size());
    if (awaited.remove(batch)) {
      batch.stored(refused);
    }
  }

  private void noteOldest() {
    oldest = orphaned.isEmpty() ? watched.peek() : orphaned.peek();
  }

  private static Duration age(@Nullable RetainedBatch batch) {
    return batch == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - batch.keptNanos());
  }
}
