package io.tallygate.cache;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.tallygate.model.Change;
import io.tallygate.store.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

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
