package io.tallygate.counting;

import static java.util.Objects.requireNonNull;

import io.tallygate.cache.Cache;
import io.tallygate.cache.Mark;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Problem;
import io.tallygate.store.ChangeFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One stream entry that was acknowledged to callers, and the durable requests that wait for it. */
final class KeptBatch {
  /** Roughly what the object costs besides its changes. */
  private static final int OVERHEAD_BYTES = 112;

  private final long epoch;
  private final long entry;
  private final int size;
  private final byte[] encoded;
  private final long keptNanos = System.nanoTime();
  private Map<Ticket, Answer> waiting = Map.of();

  KeptBatch(Cache.Applied applied) {
    this.epoch = applied.mark().epoch();
    this.entry = applied.mark().last();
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
    return ChangeFormat.decode(encoded);
  }

  boolean isStoredBy(Mark mark) {
    return mark.epoch() == epoch && mark.stored() >= entry;
  }

  /**
   * Whether the mark will never vouch for it: its epoch is over, or a waiter may have been refused.
   */
  boolean isBeyond(Mark mark) {
    return mark.epoch() != epoch || (!waiting.isEmpty() && mark.refused() >= entry);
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
