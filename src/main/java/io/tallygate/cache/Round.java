package io.tallygate.cache;

import com.google.common.collect.Iterables;
import io.tallygate.model.Change;
import java.util.ArrayList;
import java.util.List;

/**
 * What one turn of the drain works on. It may have no entries, and still repair.
 *
 * @param number what the settle must quote; negative if there is no round to be had
 */
public record Round(Mark mark, long number, List<Entry> entries) {

  public boolean granted() {
    return number >= 0;
  }

  public List<Change> changes() {
    var changes = new ArrayList<Change>();
    entries.forEach(entry -> changes.addAll(entry.changes()));
    return changes;
  }

  /** Whether the cache has seen all these changes: none is left from an earlier epoch. */
  public boolean isCurrent() {
    return entries.isEmpty() || entries.get(0).epoch() == mark.epoch();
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
