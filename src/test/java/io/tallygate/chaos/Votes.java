package io.tallygate.chaos;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.tallygate.chaos.Stored.Count;
import io.tallygate.chaos.Write.Vote;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The account of reactions. In each group, a user must hold their last confirmed choice, or one of
 * unknown fate that they made after it. Each count must equal its rows.
 */
final class Votes implements Account<Vote> {
  private final Map<Seat, Choices> seats = new HashMap<>();

  private record Seat(String target, List<String> group, String user) {
    static Seat of(String target, String counter, String user) {
      return new Seat(target, Counters.groupOf(counter), user);
    }
  }

  /** A choice is the list of reactions that it leaves in the group: one, or none. */
  private record Choices(boolean anyConfirmed, List<List<String>> allowed) {
    static final Choices NONE = new Choices(false, List.of(List.of()));

    Choices after(List<String> choice, Fate fate) {
      return switch (fate) {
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
  public void record(Vote vote, Fate fate) {
    var seat = Seat.of(vote.target(), vote.counter(), vote.user());
    List<String> choice = vote.on() ? List.of(vote.counter()) : List.of();
    seats.put(seat, seats.getOrDefault(seat, Choices.NONE).after(choice, fate));
  }

  @Override
  public void check(Stored stored, Findings findings) {
    var all = new HashSet<>(seats.keySet());
    stored.reactions().forEach(row -> all.add(Seat.of(row.target(), row.counter(), row.user())));
    all.forEach(seat -> checkSeat(seat, stored, findings));
    checkCounts(stored, findings);
  }

  private void checkSeat(Seat seat, Stored stored, Findings findings) {
    var choices = seats.getOrDefault(seat, Choices.NONE);
    var held = stored.held(seat.target(), seat.user(), seat.group());
    if (!choices.allowed().contains(held)) {
      var subject = "%s with %s in place of any of %s".formatted(seat, held, choices.allowed());
      if (choices.anyConfirmed()) {
        findings.compare(subject, 0, 1, 1);
      } else {
        findings.compare(subject, 1, 0, 0);
      }
    }
  }

  private static void checkCounts(Stored stored, Findings findings) {
    Multiset<Count> rows = HashMultiset.create();
    stored.reactions().forEach(row -> rows.add(new Count(row.target(), row.counter())));
    for (Count count : Sets.union(rows.elementSet(), stored.counts().keySet())) {
      if (Counters.REACTIONS.contains(count.counter())) {
        findings.compare(count, stored.count(count), rows.count(count), rows.count(count));
      }
    }
  }
}
