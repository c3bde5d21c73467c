package io.tallygate.counters;

import static java.util.Objects.requireNonNull;

import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.Watermarks;
import io.tallygate.counters.store.ChangeCodec;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One stream entry that was acknowledged to callers, and the durable requests that wait for it. */
final class RetainedBatch {
  /** Roughly what the object costs besides its changes. */
  private static final int OVERHEAD_BYTES = 112;

  private final long epoch;
  private final long entry;
  private final int size;
  private final byte[] encoded;
  private final long keptNanos = System.nanoTime();
  private Map<Ticket, Answer> waiting = Map.of();

  RetainedBatch(CacheClient.Reply applied) {
    this.epoch = applied.watermarks().epoch();
    this.entry = applied.watermarks().last();
    this.size = applied.accepted();
    this.encoded = applied.entry();
  }

  int size() {
    return size;
  }

  int bytes() {
    return encoded.length + OVERHEAD_BYTES;
  }

  long keptNanos() {
    return keptNanos;
  }

  List<Change> changes() {
    return ChangeCodec.decode(encoded);
  }

  boolean isStoredBy(Watermarks watermarks) {
    return watermarks.epoch() == epoch && watermarks.stored() >= entry;
  }

  /**
   * Whether the mark will never vouch for it: its epoch is over, or a waiter may have been refused.
   */
  boolean isBeyond(Watermarks watermarks) {
    return watermarks.epoch() != epoch || (!waiting.isEmpty() && watermarks.refused() >= entry);
  }

  void answerOnceStored(Ticket ticket, Answer answer) {
    waiting = waiting.isEmpty() ? new LinkedHashMap<>() : waiting;
    waiting.put(ticket, answer);
  }

  /** The changes that durable requests wait for. */
  Stream<Change> awaitedChanges() {
    return waiting.keySet().stream().map(ticket -> requireNonNull(ticket.change()));
  }

  /** Answers the durable requests, given the changes that became dead letters. */
  void stored(List<Change> refused) {
    waiting.forEach(
        (ticket, answer) -> {
          Change change = requireNonNull(ticket.change());
          ticket.answer(refused.contains(change) ? Problem.REFUSED : answer);
        });
  }

  void stopWaiting() {
    waiting.keySet().forEach(ticket -> ticket.answer(Answers.NOT_STORED));
    waiting = Map.of();
  }
}
