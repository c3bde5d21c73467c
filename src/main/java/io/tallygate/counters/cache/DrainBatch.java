package io.tallygate.counters.cache;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What one turn of the drain works on. It may have no entries, and still repair.
 *
 * @param number what the settle must quote; negative if there is no round to be had
 */
public record DrainBatch(Watermarks watermarks, long number, List<StreamEntry> entries) {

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
   * The changes to store. One that was refused after its entry was sent is a copy of the refused
   * request, and is left out. The same change in a later entry is a new request.
   *
   * @param refusedAt when the caller of each refused change was told
   * @param leftOut gets the target of each change that is left out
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

  /** Entries that are left from an earlier epoch are news to this one's cache. */
  public ChangeSource source(ChangeSource.TotalListener totals) {
    if (!entries.isEmpty() && entries.get(0).epoch() != watermarks.epoch()) {
      return ChangeSource.DIRECT;
    }
    Set<Change> others = Sets.newIdentityHashSet();
    entries.forEach(entry -> others.addAll(entry.laterTaps()));
    return new ChangeSource(
        watermarks.epoch(), change -> !others.contains(change), ChangeSource.Cause.CALLER, totals);
  }

  /** Whether entries of this epoch are missing, as after a trim by hand. */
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

  /** The stored mark once this round is in PostgreSQL. */
  long storedAfter() {
    StreamEntry last = Iterables.getLast(entries, null);
    return last != null && last.epoch() == watermarks.epoch() ? last.number() : watermarks.stored();
  }
}
