package io.tallygate.chaos;

import static io.tallygate.chaos.Fate.CONFIRMED;
import static io.tallygate.chaos.Fate.REFUSED;
import static io.tallygate.chaos.Fate.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.Stored.Count;
import io.tallygate.chaos.Stored.Reaction;
import io.tallygate.chaos.Write.Addition;
import io.tallygate.chaos.Write.Vote;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The history accepts what the promises allow, and can fail in each way. */
class HistoryTest {
  private final History history = new History();

  private record Faults(long lost, long doubled) {}

  private static final Faults NONE = new Faults(0, 0);
  private static final Faults LOST = new Faults(1, 0);
  private static final Faults DOUBLED = new Faults(0, 1);

  @Test
  void confirmedVoteMustBeStored() {
    history.record(vote("like", true), CONFIRMED);

    assertThat(withReaction("like", 1)).isEqualTo(NONE);
    assertThat(withReaction("dislike", 1)).isEqualTo(LOST);
    assertThat(withNothing()).isEqualTo(LOST);
  }

  @Test
  void confirmedRemovalEmptiesTheWholeGroup() {
    history.record(vote("like", true), CONFIRMED);
    history.record(vote("dislike", false), CONFIRMED);

    assertThat(withNothing()).isEqualTo(NONE);
    assertThat(withReaction("like", 1)).isEqualTo(LOST);
  }

  @Test
  void unknownVoteMayWinUntilALaterOneIsConfirmed() {
    history.record(vote("like", true), CONFIRMED);
    history.record(vote("dislike", true), UNKNOWN);
    assertThat(withReaction("like", 1)).isEqualTo(NONE);
    assertThat(withReaction("dislike", 1)).isEqualTo(NONE);

    history.record(vote("like", true), CONFIRMED);
    assertThat(withReaction("dislike", 1)).isEqualTo(LOST);
  }

  @Test
  void refusedOrUnsentVoteMustNotBeStored() {
    history.record(vote("like", true), REFUSED);

    assertThat(withReaction("like", 1)).isEqualTo(DOUBLED);
    assertThat(withReaction("collect", 1)).isEqualTo(DOUBLED);
  }

  @Test
  void reactionCountMustEqualItsRows() {
    history.record(vote("like", true), CONFIRMED);

    assertThat(withReaction("like", 0)).isEqualTo(LOST);
    assertThat(withReaction("like", 2)).isEqualTo(DOUBLED);
  }

  @Test
  void tallyLiesBetweenItsConfirmedAndItsPossibleAdditions() {
    Stream.of(CONFIRMED, CONFIRMED, UNKNOWN, REFUSED)
        .forEach(fate -> history.record(view(1, null), fate));

    assertThat(IntStream.rangeClosed(1, 4).mapToObj(this::withViews))
        .containsExactly(LOST, NONE, NONE, DOUBLED);
  }

  @Test
  void repeatedKeyCountsOnce() {
    Stream.of(UNKNOWN, CONFIRMED, CONFIRMED, UNKNOWN)
        .forEach(fate -> history.record(view(1, "key"), fate));

    assertThat(IntStream.rangeClosed(0, 2).mapToObj(this::withViews))
        .containsExactly(LOST, NONE, DOUBLED);
  }

  @Test
  void neitherADoubledNorAnUnknownAdditionHidesALostOne() {
    history.record(view(1, null), CONFIRMED);
    history.record(view(4, null), CONFIRMED);
    history.record(view(16, null), UNKNOWN);

    assertThat(withViews(1 + 4 + 16)).isEqualTo(NONE);
    assertThat(withViews(1 + 16)).isEqualTo(LOST);
    assertThat(withViews(4 + 4)).isEqualTo(new Faults(1, 1));
  }

  @Test
  void tallyThatNobodyAddedToMustBeZero() {
    assertThat(withViews(7)).isEqualTo(DOUBLED);
  }

  private static Vote vote(String counter, boolean on) {
    return new Vote("clip", counter, "ada", on);
  }

  private static Addition view(long delta, @Nullable String key) {
    return new Addition("clip", "view", delta, key);
  }

  private Faults withNothing() {
    return check(new Stored(Map.of(), Set.of()));
  }

  private Faults withReaction(String counter, long count) {
    return check(
        new Stored(
            Map.of(new Count("clip", counter), count),
            Set.of(new Reaction("clip", counter, "ada"))));
  }

  private Faults withViews(long total) {
    return check(new Stored(Map.of(new Count("clip", "view"), total), Set.of()));
  }

  private Faults check(Stored stored) {
    Findings findings = history.check(stored);
    return new Faults(findings.lost(), findings.doubled());
  }
}
