package io.tallygate.chaos;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.tallygate.chaos.Write.Addition;
import io.tallygate.chaos.Write.Vote;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every write that clients sent, with its fate. Safe from any thread. */
final class History {
  private final Votes votes = new Votes();
  private final Additions additions = new Additions();
  private final Multiset<Fate> fates = HashMultiset.create();
  private final Set<String> targets = new HashSet<>();

  /** The user who voted last comes last. */
  private final Map<String, Set<String>> targetsByVoter = new LinkedHashMap<>(16, 0.75f, true);

  synchronized void record(Write write, Fate fate) {
    fates.add(fate);
    targets.add(write.target());
    if (write instanceof Vote vote) {
      votes.record(vote, fate);
      targetsByVoter.computeIfAbsent(vote.user(), any -> new HashSet<>()).add(vote.target());
    } else if (write instanceof Addition addition) {
      additions.record(addition, fate);
    }
  }

  /** Compares PostgreSQL's rows with what the writes allow. */
  synchronized Findings check(Stored stored) {
    var findings = new Findings();
    votes.check(stored, findings);
    additions.check(stored, findings);
    return findings;
  }

  synchronized int count(Fate fate) {
    return fates.count(fate);
  }

  synchronized List<String> targets() {
    return List.copyOf(targets);
  }

  /** Returns the users who voted last, each with all the targets that they voted on. */
  synchronized Map<String, List<String>> latestVoters(int limit) {
    return targetsByVoter.entrySet().stream()
        .skip(Math.max(0, targetsByVoter.size() - limit))
        .collect(toMap(Map.Entry::getKey, voter -> List.copyOf(voter.getValue())));
  }
}
