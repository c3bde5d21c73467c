package io.tallygate.chaos;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.tallygate.chaos.Stored.Count;
import io.tallygate.chaos.Write.Addition;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The account of tallies.
 *
 * <p>In a plain sum, a doubled addition would hide a lost one. So a tally's deltas are all 1, or
 * else distinct powers of {@link #BASE}: then each digit of the total says how often one addition
 * was counted.
 */
final class Additions implements Account<Addition> {
  static final int BASE = 4;

  private final Map<Addition, Fate> keyed = new HashMap<>();
  private final Map<Count, NavigableMap<Long, Multiset<Fate>>> fatesByDelta = new HashMap<>();

  @Override
  public void record(Addition addition, Fate fate) {
    Multiset<Fate> fates =
        fatesByDelta
            .computeIfAbsent(
                new Count(addition.target(), addition.counter()), any -> new TreeMap<>())
            .computeIfAbsent(addition.delta(), any -> HashMultiset.create());
    if (addition.key() == null) {
      fates.add(fate);
      return;
    }
    if (keyed.containsKey(addition)) {
      fates.remove(keyed.get(addition));
    }
    fates.add(keyed.merge(addition, fate, Fate::or));
  }

  @Override
  public void check(Stored stored, Findings findings) {
    for (Count count : Sets.union(fatesByDelta.keySet(), stored.counts().keySet())) {
      if (Counters.TALLIES.contains(count.counter())) {
        checkDigits(count, stored.count(count), findings);
      }
    }
  }

  private void checkDigits(Count count, long total, Findings findings) {
    long rest = total;
    for (var place : fatesByDelta.getOrDefault(count, new TreeMap<>()).descendingMap().entrySet()) {
      long delta = place.getKey();
      int confirmed = place.getValue().count(Fate.CONFIRMED);
      int unknown = place.getValue().count(Fate.UNKNOWN);
      findings.compare(count + " at delta " + delta, rest / delta, confirmed, confirmed + unknown);
      rest %= delta;
    }
    findings.compare(count + " beyond its additions", Long.signum(rest), 0, 0);
  }
}
