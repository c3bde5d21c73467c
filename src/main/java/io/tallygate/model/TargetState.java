package io.tallygate.model;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A target's counts and some of its users, stepped through a batch one change at a time. A store
 * applies a batch at once; this gives each request the answer that it would have had alone.
 */
public final class TargetState {
  private final Map<Integer, Long> counts = new HashMap<>();
  private final Map<String, List<Reaction>> users = new HashMap<>();

  public void move(int counter, long delta) {
    counts.merge(counter, delta, Long::sum);
  }

  public void setReactions(String user, List<Reaction> reactions) {
    users.put(user, reactions);
  }

  /** The reaction that the tap would meet. */
  public @Nullable Reaction standing(Change.Tap tap) {
    for (Reaction reaction : reactionsOf(tap.user())) {
      if (reaction.group() == tap.group()) {
        return reaction;
      }
    }
    return null;
  }

  public void replay(Change change, Outcome outcome) {
    outcome.moves(change, this::move);
    if (change instanceof Change.Tap tap && outcome.verdict().accepted()) {
      Reaction before = outcome.before();
      Reaction tapped = tap.reaction();
      hold(tap.user(), before == null || tapped.beats(before) ? tapped : before);
    }
  }

  /** Steps back over a change, for a state that was read after the batch. */
  public void undo(Change change, Outcome outcome) {
    outcome.moves(change, (counter, delta) -> move(counter, -delta));
    if (change instanceof Change.Tap tap && outcome.verdict().accepted()) {
      Reaction before = outcome.before();
      hold(tap.user(), before == null ? new Reaction(tap.group(), Reaction.NONE, 0) : before);
    }
  }

  private void hold(String user, Reaction winner) {
    var reactions = new ArrayList<>(reactionsOf(user));
    reactions.removeIf(reaction -> reaction.group() == winner.group());
    reactions.add(winner);
    users.put(user, reactions);
  }

  public ImmutableLongArray counts(TargetType type) {
    var values = ImmutableLongArray.builder(type.counters().size());
    for (Counter counter : type.counters()) {
      values.add(counts.getOrDefault(counter.id(), 0L));
    }
    return values.build();
  }

  /** The counters that the user has chosen, in the order of declaration. */
  public List<Counter> chosenBy(String user, TargetType type) {
    List<Reaction> reactions = reactionsOf(user);
    if (reactions.isEmpty()) {
      return List.of();
    }
    var chosen = new ArrayList<Counter>(reactions.size());
    for (Counter counter : type.counters()) {
      for (Reaction reaction : reactions) {
        if (reaction.choice() == counter.id()) {
          chosen.add(counter);
        }
      }
    }
    return chosen;
  }

  private List<Reaction> reactionsOf(String user) {
    return users.getOrDefault(user, List.of());
  }
}
