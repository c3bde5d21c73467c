package io.tallygate.model;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A target's counts and some of its users, stepped through a batch one change at a time. A store
 * applies a batch at once; this gives each request the answer that it would have had alone.
 */
public final class RunningTargetState {
  private final Map<String, List<Reaction>> users = new HashMap<>();

  /** Pairs of a counter's id and its value. There are too few for a map to be faster. */
  private long[] counts = new long[8];

  private int used;

  public void addToCount(int counter, long delta) {
    int at = find(counter);
    if (at == used) {
      counts = used == counts.length ? Arrays.copyOf(counts, 2 * used) : counts;
      counts[at] = counter;
      used += 2;
    }
    counts[at + 1] += delta;
  }

  private int find(int counter) {
    int at = 0;
    while (at < used && counts[at] != counter) {
      at += 2;
    }
    return at;
  }

  public void setReactions(String user, List<Reaction> reactions) {
    users.put(user, reactions);
  }

  public boolean hasUser(String user) {
    return users.containsKey(user);
  }

  /** The user's current reaction in the tap's group, if there is one. */
  public @Nullable Reaction reactionMetBy(Change.ReactionChange tap) {
    for (Reaction reaction : reactionsOf(tap.user())) {
      if (reaction.group() == tap.group()) {
        return reaction;
      }
    }
    return null;
  }

  public void apply(Change change, ChangeResult result) {
    result.forEachDelta(change, this::addToCount);
    if (change instanceof Change.ReactionChange tap && result.status().accepted()) {
      Reaction before = result.before();
      Reaction tapped = tap.reaction();
      setReaction(tap.user(), before == null || tapped.beats(before) ? tapped : before);
    }
  }

  /** Reverses {@link #apply}, for a state that was read after the batch had been stored. */
  public void undo(Change change, ChangeResult result) {
    result.forEachDelta(change, (counter, delta) -> addToCount(counter, -delta));
    if (change instanceof Change.ReactionChange tap && result.status().accepted()) {
      Reaction before = result.before();
      setReaction(
          tap.user(), before == null ? new Reaction(tap.group(), Reaction.NONE, 0) : before);
    }
  }

  private void setReaction(String user, Reaction winner) {
    List<Reaction> earlier = users.put(user, List.of(winner));
    if (earlier != null) {
      var reactions = new ArrayList<>(earlier);
      reactions.removeIf(reaction -> reaction.group() == winner.group());
      reactions.add(winner);
      users.put(user, reactions);
    }
  }

  public ImmutableLongArray counts(TargetType type) {
    List<Counter> counters = type.counters();
    var values = ImmutableLongArray.builder(counters.size());
    for (int i = 0; i < counters.size(); i++) {
      int at = find(counters.get(i).id());
      values.add(at < used ? counts[at + 1] : 0);
    }
    return values.build();
  }

  public TargetAccess access() {
    int at = find(TargetAccess.COUNTER);
    return TargetAccess.of(at < used ? counts[at + 1] : 0);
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
