package io.tallygate.counters.replay;

import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.ChangeCodec;
import io.tallygate.model.Change;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A copy of one stream entry, with the durable writes that wait for PostgreSQL to have it. */
final class RetainedBatch {
  /** Roughly what this object takes on the heap, besides its changes. */
  private static final int OVERHEAD_BYTES = 112;

  private final long epoch;
  private final long entry;
  private final int size;
  private final byte[] encoded;
  private final long retainedNanos = System.nanoTime();
  private List<Waiter> waiters = List.of();

  private record Waiter(Change change, Promise<Void> stored) {}

  RetainedBatch(CacheClient.Reply reply) {
    this.epoch = reply.watermarks().epoch();
    this.entry = reply.watermarks().last();
    this.size = reply.accepted();
    this.encoded = reply.entry();
  }

  int size() {
    return size;
  }

  int bytes() {
    return encoded.length + OVERHEAD_BYTES;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - retainedNanos);
  }

  List<Change> changes() {
    return ChangeCodec.decode(encoded);
  }

  boolean isStored(Watermarks watermarks) {
    return watermarks.epoch() == epoch && watermarks.stored() >= entry;
  }

  /**
   * Whether the watermarks can no longer tell what became of this batch. Either its epoch is over,
   * or PostgreSQL has refused some change, and a waiter must learn whether it was theirs.
   */
  boolean needsReplay(Watermarks watermarks) {
    return watermarks.epoch() != epoch || (!waiters.isEmpty() && watermarks.refused() >= entry);
  }

  Future<Void> awaitStored(Change change) {
    var waiter = new Waiter(change, Promise.promise());
    waiters = waiters.isEmpty() ? new ArrayList<>() : waiters;
    waiters.add(waiter);
    return waiter.stored().future();
  }

  Stream<Change> awaitedChanges() {
    return waiters.stream().map(Waiter::change);
  }

  /** Answers the waiters, given the changes that PostgreSQL refused. */
  void completeWaiters(List<Change> refused) {
    for (Waiter waiter : waiters) {
      waiter
          .stored()
          .complete(
              null,
              refused.contains(waiter.change()) ? new ProblemException(Problem.REFUSED) : null);
    }
  }

  void timeOutWaiters() {
    timeOutWaitersOf(awaitedChanges().toList());
  }

  void timeOutWaitersOf(List<Change> changes) {
    if (waiters.isEmpty() || changes.isEmpty()) {
      return;
    }
    var timeout =
        new ProblemException(
            Problem.unavailable("PostgreSQL has not confirmed the write in time."));
    Set<Change> late = Set.copyOf(changes);
    List<Waiter> all = waiters;
    waiters =
        all.stream()
            .filter(waiter -> !late.contains(waiter.change()))
            .collect(Collectors.toCollection(ArrayList::new));
    all.stream()
        .filter(waiter -> late.contains(waiter.change()))
        .forEach(waiter -> waiter.stored().fail(timeout));
  }
}
