package io.tallygate.counters.cache;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeSource.Cause;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The stream entries that the drain stores in one step. A batch with none still applies
 * invalidations.
 *
 * @param number identifies the batch to {@code acknowledge.lua}. It is negative if the epoch is
 *     invalid, or another drain has the lease.
 */
public record DrainBatch(Watermarks watermarks, long number, List<StreamEntry> entries) {

  static DrainBatch read(Response reply) {
    List<StreamEntry> entries = reply.get(2).stream().map(StreamEntry::read).toList();
    return new DrainBatch(Watermarks.of(reply.get(0)), reply.get(1).toLong(), entries);
  }

  public boolean granted() {
    return number >= 0;
  }

  /** The number of changes to store. */
  public int accepted() {
    return entries.stream().mapToInt(entry -> entry.changes().size()).sum();
  }

  /** When the oldest entry was sent, in microseconds since 1970. */
  public long firstSentAt() {
    return entries.stream().mapToLong(StreamEntry::sentAt).min().orElse(Long.MAX_VALUE);
  }

  public long lastSentAt() {
    return entries.stream().mapToLong(StreamEntry::sentAt).max().orElse(0);
  }

  /**
   * The changes to store, without those whose callers have been told that they were refused. If an
   * entry was sent after the refusal, its change is a new request, and stays in.
   *
   * @param refusedAt when the caller of each refused change was told
   * @param leftOut receives the target of each change that is left out
   */
  public List<Change> changesExcept(Map<Change, Long> refusedAt, Consumer<Target> leftOut) {
    var changes = new ArrayList<Change>();
    for (StreamEntry entry : entries) {
      for (Change change : entry.changes()) {
        if (!refusedAt.isEmpty() && refusedAt.getOrDefault(change, -1L) >= entry.sentAt()) {
          leftOut.accept(change.target());
        } else {
          changes.add(change);
        }
      }
    }
    return changes;
  }

  /** Entries of an earlier epoch count as direct writes, since this epoch's cache lacks them. */
  public ChangeSource source(ChangeSource.TotalListener totals) {
    if (!entries.isEmpty() && entries.get(0).epoch() != watermarks.epoch()) {
      return ChangeSource.DIRECT;
    }
    Set<Change> later = Sets.newIdentityHashSet();
    entries.forEach(entry -> later.addAll(entry.laterTaps()));
    return new ChangeSource(
        watermarks.epoch(), tap -> !later.contains(tap), Cause.CALLER, totals, change -> null);
  }

  /** Whether entries of this epoch are missing, as when someone trims the stream by hand. */
  public boolean hasGap() {
    long expected = watermarks.stored() + 1;
    for (StreamEntry entry : entries) {
      if (entry.epoch() == watermarks.epoch()
          && (entry.number() != expected++ || entry.changes().isEmpty())) {
        return true;
      }
    }
    return entries.isEmpty() && watermarks.last() > watermarks.stored();
  }

  /** The stored watermark once this batch is in PostgreSQL. */
  long storedAfter() {
    StreamEntry last = Iterables.getLast(entries, null);
    return last != null && last.epoch() == watermarks.epoch() ? last.number() : watermarks.stored();
  }
}
