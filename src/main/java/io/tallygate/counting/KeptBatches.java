package io.tallygate.counting;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Cache;
import io.tallygate.cache.Mark;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.redis.Partition;
import io.tallygate.store.Source;
import io.tallygate.support.Routine;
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
final class KeptBatches {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final Duration SHORTEST_POLL = Duration.ofMillis(2);
  private static final Duration DURABLE_LIMIT = Duration.ofSeconds(4);
  private static final Duration WAIT_FOR_TURN = Duration.ofMillis(10);
  private static final int RESCUE_CHANGES = 4000;

  private final Partition partition;
  private final CachedPath.Shared shared;
  private final Routine poll;
  private final Routine rescue;

  /** Left to the drain, oldest first. */
  private final Deque<KeptBatch> watched = new ArrayDeque<>();

  /** To be stored from here, oldest first. */
  private final Deque<KeptBatch> orphaned = new ArrayDeque<>();

  /** Those of both kinds that durable requests wait for, oldest first. */
  private final Set<KeptBatch> awaited = new LinkedHashSet<>();

  private volatile @Nullable KeptBatch oldest;

  KeptBatches(Partition partition, CachedPath.Shared shared) {
    this.partition = partition;
    this.shared = shared;
    this.poll = new Routine(shared.context(), this::poll);
    this.rescue = new Routine(shared.context(), this::rescue);
    shared.custody().register(() -> age(oldest));
    poll.wake();
  }

  void keep(Cache.Applied applied) {
    var batch = new KeptBatch(applied);
    watched.add(batch);
    shared.custody().adjust(batch.bytes(), batch.size());
    noteOldest();
  }

  /** Holds back the answer to a request of the batch that was kept last. */
  void answerOnceStored(Ticket ticket, Answer answer) {
    KeptBatch batch = watched.getLast();
    batch.answerOnceStored(ticket, answer);
    if (awaited.add(batch)) {
      shared.drain().wake(partition);
      poll.wake();
    }
  }

  void saw(Mark mark) {
    while (!watched.isEmpty()) {
      if (watched.getFirst().isBeyond(mark)) {
        orphaned.add(watched.remove());
        rescue.wake();
      } else if (watched.getFirst().isStoredBy(mark)) {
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
            : shared.cache().mark(partition).onSuccess(this::saw).onFailure(failure -> lostSight());
    return looked.transform(ended -> succeededFuture(nextPoll()));
  }

  /** Looks often while a durable request is young, and gives up on one that is old. */
  private Duration nextPoll() {
    for (Iterator<KeptBatch> batches = awaited.iterator(); batches.hasNext(); ) {
      KeptBatch batch = batches.next();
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
    for (Iterator<KeptBatch> it = orphaned.iterator();
        it.hasNext() && changes.size() < RESCUE_CHANGES;
        count++) {
      changes.addAll(it.next().changes());
    }
    int rescued = count;
    return shared
        .ledger()
        .deadLetters()
        .storeOrKeep(changes, Source.DIRECT)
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
                .flatMap(KeptBatch::awaitedChanges)
                .filter(Set.copyOf(refused)::contains)
                .toList());
  }

  private void releaseOrphans(int count, List<Change> refused) {
    for (int i = 0; i < count; i++) {
      release(orphaned.remove(), refused);
    }
    noteOldest();
  }

  private void release(KeptBatch batch, List<Change> refused) {
    shared.custody().adjust(-batch.bytes(), -batch.size());
    if (awaited.remove(batch)) {
      batch.stored(refused);
    }
  }

  private void noteOldest() {
    oldest = orphaned.isEmpty() ? watched.peek() : orphaned.peek();
  }

  private static Duration age(@Nullable KeptBatch batch) {
    return batch == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - batch.keptNanos());
  }
}
