package io.tallygate.cache;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import io.tallygate.store.Source;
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
public record Round(Mark mark, long number, List<Entry> entries) {

  public boolean granted() {
    return number >= 0;
  }

  /** The number of changes to store. */
  public int accepted() {
    return entries.stream().mapToInt(entry -> entry.changes().size()).sum();
  }

  /** When the oldest entry was sent, in microseconds since 1970. */
  public long firstSentAt() {
    return entries.stream().mapToLong(Entry::sentAt).min().orElse(Long.MAX_VALUE);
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
    for (Entry entry : entries) {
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
  public Source source(Source.Witness witness) {
    if (!entries.isEmpty() && entries.get(0).epoch() != mark.epoch()) {
      return Source.DIRECT;
    }
    Set<Change> others = Sets.newIdentityHashSet();
    entries.forEach(entry -> others.addAll(entry.laterTaps()));
    return new Source(
        mark.epoch(), change -> !others.contains(change), Source.Cause.CALLER, witness);
  }

  /** Whether entries of this epoch are missing, as after a trim by hand. */
  public boolean hasGap() {
    long expected = mark.stored() + 1;
    for (Entry entry : entries) {
      if (entry.epoch() == mark.epoch()
          && (entry.number() != expected++ || entry.changes().isEmpty())) {
        return true;
      }
    }
    return entries.isEmpty() && mark.last() > mark.stored();
  }

  /** The stored mark once this round is in PostgreSQL. */
  long storedAfter() {
    Entry last = Iterables.getLast(entries, null);
    return last != null && last.epoch() == mark.epoch() ? last.number() : mark.stored();
  }
}
