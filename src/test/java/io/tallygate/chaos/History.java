package io.tallygate.chaos;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.tallygate.chaos.Write.Increment;
import io.tallygate.chaos.Write.Tap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every write that clients sent, with its outcome. Thread-safe. */
final class History {
  private final ReactionModel reactions = new ReactionModel();
  private final TallyModel tallies = new TallyModel();
  private final Multiset<ClientOutcome> outcomes = HashMultiset.create();
  private final Set<String> targets = new HashSet<>();

  /** In access order, so the user who tapped most recently comes last. */
  private final Map<String, Set<String>> targetsByUser = new LinkedHashMap<>(16, 0.75f, true);

  synchronized void record(Write write, ClientOutcome outcome) {
    outcomes.add(outcome);
    targets.add(write.target());
    if (write instanceof Tap tap) {
      reactions.record(tap, outcome);
      targetsByUser.computeIfAbsent(tap.user(), any -> new HashSet<>()).add(tap.target());
    } else if (write instanceof Increment increment) {
      tallies.record(increment, outcome);
    }
  }

  /** Compares PostgreSQL's rows with what the writes allow. */
  synchronized Violations check(StoredState stored) {
    var violations = new Violations();
    reactions.check(stored, violations);
    tallies.check(stored, violations);
    return violations;
  }

  synchronized int count(ClientOutcome outcome) {
    return outcomes.count(outcome);
  }

  synchronized List<String> targets() {
    return List.copyOf(targets);
  }

  /** Returns the users who tapped most recently, each with all the targets that they tapped on. */
  synchronized Map<String, List<String>> latestUsers(int limit) {
    return targetsByUser.entrySet().stream()
        .skip(Math.max(0, targetsByUser.size() - limit))
        .collect(toMap(Map.Entry::getKey, entry -> List.copyOf(entry.getValue())));
  }
}
