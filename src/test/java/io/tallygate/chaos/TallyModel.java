package io.tallygate.chaos;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.tallygate.chaos.StoredState.Count;
import io.tallygate.chaos.Write.Increment;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The model of tallies.
 *
 * <p>In a plain sum, a doubled increment would hide a lost one. So a tally's deltas are either all
 * 1, or distinct powers of {@link #BASE}. In the second case, each digit of the total says how
 * often one increment was counted.
 */
final class TallyModel implements CounterModel<Increment> {
  static final int BASE = 4;

  private final Map<Increment, ClientOutcome> keyed = new HashMap<>();
  private final Map<Count, NavigableMap<Long, Multiset<ClientOutcome>>> outcomesByDelta =
      new HashMap<>();

  @Override
  public void record(Increment increment, ClientOutcome outcome) {
    Multiset<ClientOutcome> outcomes =
        outcomesByDelta
            .computeIfAbsent(
                new Count(increment.target(), increment.counter()), any -> new TreeMap<>())
            .computeIfAbsent(increment.delta(), any -> HashMultiset.create());
    if (increment.key() == null) {
      outcomes.add(outcome);
      return;
    }
    if (keyed.containsKey(increment)) {
      outcomes.remove(keyed.get(increment));
    }
    outcomes.add(keyed.merge(increment, outcome, ClientOutcome::or));
  }

  @Override
  public void check(StoredState stored, Violations violations) {
    for (Count count : Sets.union(outcomesByDelta.keySet(), stored.counts().keySet())) {
      if (WorkloadCounters.TALLIES.contains(count.counter())) {
        checkDigits(count, stored.count(count), violations);
      }
    }
  }

  private void checkDigits(Count count, long total, Violations violations) {
    long remainder = total;
    for (var place :
        outcomesByDelta.getOrDefault(count, new TreeMap<>()).descendingMap().entrySet()) {
      long delta = place.getKey();
      int confirmed = place.getValue().count(ClientOutcome.CONFIRMED);
      int unknown = place.getValue().count(ClientOutcome.UNKNOWN);
      violations.compare(
          count + " at delta " + delta, remainder / delta, confirmed, confirmed + unknown);
      remainder %= delta;
    }
    violations.compare(count + " beyond its increments", Long.signum(remainder), 0, 0);
  }
}
