package io.tallygate.chaos;

import static io.tallygate.chaos.ClientOutcome.CONFIRMED;
import static io.tallygate.chaos.ClientOutcome.REFUSED;
import static io.tallygate.chaos.ClientOutcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.chaos.StoredState.Count;
import io.tallygate.chaos.StoredState.Reaction;
import io.tallygate.chaos.Write.Increment;
import io.tallygate.chaos.Write.Tap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * The history accepts every state that the guarantees allow, and detects each kind of violation.
 */
class HistoryTest {
  private final History history = new History();

  private record Totals(long lost, long doubled) {}

  private static final Totals NONE = new Totals(0, 0);
  private static final Totals LOST = new Totals(1, 0);
  private static final Totals DOUBLED = new Totals(0, 1);

  @Test
  void confirmedTapMustBeStored() {
    history.record(tap("like", true), CONFIRMED);

    assertThat(withReaction("like", 1)).isEqualTo(NONE);
    assertThat(withReaction("dislike", 1)).isEqualTo(LOST);
    assertThat(withNothing()).isEqualTo(LOST);
  }

  @Test
  void confirmedRemovalEmptiesTheWholeGroup() {
    history.record(tap("like", true), CONFIRMED);
    history.record(tap("dislike", false), CONFIRMED);

    assertThat(withNothing()).isEqualTo(NONE);
    assertThat(withReaction("like", 1)).isEqualTo(LOST);
  }

  @Test
  void unknownTapMayWinUntilALaterOneIsConfirmed() {
    history.record(tap("like", true), CONFIRMED);
    history.record(tap("dislike", true), UNKNOWN);
    assertThat(withReaction("like", 1)).isEqualTo(NONE);
    assertThat(withReaction("dislike", 1)).isEqualTo(NONE);

    history.record(tap("like", true), CONFIRMED);
    assertThat(withReaction("dislike", 1)).isEqualTo(LOST);
  }

  @Test
  void refusedOrUnsentTapMustNotBeStored() {
    history.record(tap("like", true), REFUSED);

    assertThat(withReaction("like", 1)).isEqualTo(DOUBLED);
    assertThat(withReaction("collect", 1)).isEqualTo(DOUBLED);
  }

  @Test
  void reactionCountMustEqualItsRows() {
    history.record(tap("like", true), CONFIRMED);

    assertThat(withReaction("like", 0)).isEqualTo(LOST);
    assertThat(withReaction("like", 2)).isEqualTo(DOUBLED);
  }

  @Test
  void tallyLiesBetweenItsConfirmedAndItsPossibleIncrements() {
    Stream.of(CONFIRMED, CONFIRMED, UNKNOWN, REFUSED)
        .forEach(outcome -> history.record(view(1, null), outcome));

    assertThat(IntStream.rangeClosed(1, 4).mapToObj(this::withViews))
        .containsExactly(LOST, NONE, NONE, DOUBLED);
  }

  @Test
  void repeatedKeyCountsOnce() {
    Stream.of(UNKNOWN, CONFIRMED, CONFIRMED, UNKNOWN)
        .forEach(outcome -> history.record(view(1, "key"), outcome));

    assertThat(IntStream.rangeClosed(0, 2).mapToObj(this::withViews))
        .containsExactly(LOST, NONE, DOUBLED);
  }

  @Test
  void neitherADoubledNorAnUnknownIncrementHidesALostOne() {
    history.record(view(1, null), CONFIRMED);
    history.record(view(4, null), CONFIRMED);
    history.record(view(16, null), UNKNOWN);

    assertThat(withViews(1 + 4 + 16)).isEqualTo(NONE);
    assertThat(withViews(1 + 16)).isEqualTo(LOST);
    assertThat(withViews(4 + 4)).isEqualTo(new Totals(1, 1));
  }

  @Test
  void tallyThatNobodyAddedToMustBeZero() {
    assertThat(withViews(7)).isEqualTo(DOUBLED);
  }

  private static Tap tap(String counter, boolean on) {
    return new Tap("clip", counter, "ada", on);
  }

  private static Increment view(long delta, @Nullable String key) {
    return new Increment("clip", "view", delta, key);
  }

  private Totals withNothing() {
    return check(new StoredState(Map.of(), Set.of()));
  }

  private Totals withReaction(String counter, long count) {
    return check(
        new StoredState(
            Map.of(new Count("clip", counter), count),
            Set.of(new Reaction("clip", counter, "ada"))));
  }

  private Totals withViews(long total) {
    return check(new StoredState(Map.of(new Count("clip", "view"), total), Set.of()));
  }

  private Totals check(StoredState stored) {
    Violations violations = history.check(stored);
    return new Totals(violations.lost(), violations.doubled());
  }
}
