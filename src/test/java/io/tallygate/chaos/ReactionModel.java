package io.tallygate.chaos;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.tallygate.chaos.StoredState.Count;
import io.tallygate.chaos.Write.Tap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The model of reactions. In each group, a user must hold their last confirmed choice, or a later
 * choice whose outcome is unknown. Each count must equal the number of its rows.
 */
final class ReactionModel implements CounterModel<Tap> {
  private final Map<ReactionSlot, Choices> choicesBySlot = new HashMap<>();

  private record ReactionSlot(String target, List<String> group, String user) {
    static ReactionSlot of(String target, String counter, String user) {
      return new ReactionSlot(target, WorkloadCounters.groupOf(counter), user);
    }
  }

  /** A choice is the list of reactions that it leaves in the group: one, or none. */
  private record Choices(boolean anyConfirmed, List<List<String>> allowed) {
    static final Choices NONE = new Choices(false, List.of(List.of()));

    Choices after(List<String> choice, ClientOutcome outcome) {
      return switch (outcome) {
        case CONFIRMED -> new Choices(true, List.of(choice));
        case UNKNOWN ->
            new Choices(
                anyConfirmed,
                Stream.concat(allowed.stream(), Stream.of(choice)).distinct().toList());
        case REFUSED -> this;
      };
    }
  }

  @Override
  public void record(Tap tap, ClientOutcome outcome) {
    var slot = ReactionSlot.of(tap.target(), tap.counter(), tap.user());
    List<String> choice = tap.on() ? List.of(tap.counter()) : List.of();
    choicesBySlot.put(slot, choicesBySlot.getOrDefault(slot, Choices.NONE).after(choice, outcome));
  }

  @Override
  public void check(StoredState stored, Violations violations) {
    var all = new HashSet<>(choicesBySlot.keySet());
    stored
        .reactions()
        .forEach(row -> all.add(ReactionSlot.of(row.target(), row.counter(), row.user())));
    all.forEach(slot -> checkSlot(slot, stored, violations));
    checkCounts(stored, violations);
  }

  private void checkSlot(ReactionSlot slot, StoredState stored, Violations violations) {
    var choices = choicesBySlot.getOrDefault(slot, Choices.NONE);
    var held = stored.held(slot.target(), slot.user(), slot.group());
    if (!choices.allowed().contains(held)) {
      var subject = "%s with %s in place of any of %s".formatted(slot, held, choices.allowed());
      if (choices.anyConfirmed()) {
        violations.compare(subject, 0, 1, 1);
      } else {
        violations.compare(subject, 1, 0, 0);
      }
    }
  }

  private static void checkCounts(StoredState stored, Violations violations) {
    Multiset<Count> rows = HashMultiset.create();
    stored.reactions().forEach(row -> rows.add(new Count(row.target(), row.counter())));
    for (Count count : Sets.union(rows.elementSet(), stored.counts().keySet())) {
      if (WorkloadCounters.REACTIONS.contains(count.counter())) {
        violations.compare(count, stored.count(count), rows.count(count), rows.count(count));
      }
    }
  }
}
