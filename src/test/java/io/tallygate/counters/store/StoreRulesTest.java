package io.tallygate.counters.store;

import static io.tallygate.model.ChangeStatus.CHANGED;
import static io.tallygate.model.ChangeStatus.KEY_REUSED;
import static io.tallygate.model.ChangeStatus.OVERFLOW;
import static io.tallygate.model.ChangeStatus.SUPERSEDED;
import static io.tallygate.model.ChangeStatus.UNCHANGED;
import static io.tallygate.model.Counter.MAX_COUNT;
import static io.tallygate.testing.TestStore.DISLIKE;
import static io.tallygate.testing.TestStore.LIKE;
import static io.tallygate.testing.TestStore.VIEW;
import static io.tallygate.testing.TestStore.keyedViews;
import static io.tallygate.testing.TestStore.tap;
import static io.tallygate.testing.TestStore.views;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Change;
import io.tallygate.model.IncrementId.Serial;
import io.tallygate.testing.TestStore;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the store makes of single changes. */
class StoreRulesTest {
  @AutoClose private static final TestStore store = new TestStore();

  @Test
  void aRemovalWinsATieEvenIfItComesFirst() {
    var like = tap("tie", LIKE, "ada", true, 5);
    var unlike = tap("tie", LIKE, "ada", false, 5);
    store.store(tap("tie", LIKE, "bo", true, 5));

    assertThat(store.store(unlike)).containsExactly(UNCHANGED);
    assertThat(store.store(like)).containsExactly(SUPERSEDED);
    assertThat(store.store(tap("tie", LIKE, "bo", false, 5))).containsExactly(CHANGED);
    assertThat(store.count("tie", LIKE)).isZero();
    assertThat(listed("tie")).isEmpty();
  }

  @Test
  void aTieBetweenChoicesEndsTheSameInEitherOrder() {
    store.store(tap("duel-1", LIKE, "ada", true, 5));
    store.store(tap("duel-1", DISLIKE, "ada", true, 5));
    store.store(tap("duel-2", DISLIKE, "ada", true, 5));
    store.store(tap("duel-2", LIKE, "ada", true, 5));

    assertThat(listed("duel-1")).hasSize(1).isEqualTo(listed("duel-2"));
  }

  @Test
  void aRepeatKeepsItsPlaceButOutranksOlderTaps() {
    store.store(tap("place", LIKE, "ada", true, 10), tap("place", LIKE, "ada", true, 20));
    store.store(tap("place", LIKE, "ada", true, 30));

    assertThat(store.store(tap("place", LIKE, "ada", false, 25))).containsExactly(SUPERSEDED);
    assertThat(listed("place")).containsExactly("ada like 10");
  }

  @Test
  void aNewChoiceTakesANewPlace() {
    store.store(tap("moved", LIKE, "ada", true, 10), tap("moved", LIKE, "bo", true, 10));

    store.store(
        tap("moved", DISLIKE, "ada", true, 20),
        tap("moved", LIKE, "bo", false, 20),
        tap("moved", LIKE, "bo", true, 30));

    assertThat(listed("moved")).containsExactly("ada dislike 20", "bo like 30");
  }

  @Test
  void theFirstUseOfAKeyStands() {
    var first = keyedViews("keyed", 5, "ada", "k", 1);
    var other = keyedViews("keyed", 7, "ada", "k", 2);

    assertThat(store.store(first, other, first)).containsExactly(CHANGED, KEY_REUSED, UNCHANGED);
    assertThat(store.store(other, first)).containsExactly(KEY_REUSED, UNCHANGED);
    assertThat(store.count("keyed", VIEW)).isEqualTo(5);
  }

  @Test
  void aKeyBelongsToOneTargetAndUser() {
    var statuses =
        store.store(
            keyedViews("scope-1", 1, "ada", "k", 1),
            keyedViews("scope-1", 2, "bo", "k", 1),
            keyedViews("scope-1", 4, "", "k", 1),
            keyedViews("scope-2", 8, "ada", "k", 1));

    assertThat(statuses).containsOnly(CHANGED);
    assertThat(store.count("scope-1", VIEW)).isEqualTo(7);
  }

  @Test
  void anOverflowIsLeftOutAloneAndKeepsItsKey() {
    var tooMany = keyedViews("full", 2, "", "k", 1);
    store.store(views("full", MAX_COUNT - 1, new Serial(1, 0), 1));

    var statuses =
        store.store(
            tap("full", LIKE, "ada", true, 1),
            tooMany,
            views("full", 1, new Serial(1, 1), 1),
            views("full", -10, new Serial(1, 2), 1),
            views("beside", 3, new Serial(1, 3), 1));

    assertThat(statuses).containsExactly(CHANGED, OVERFLOW, CHANGED, CHANGED, CHANGED);
    assertThat(store.count("full", LIKE)).isOne();
    assertThat(store.count("beside", VIEW)).isEqualTo(3);
    assertThat(store.store(tooMany)).containsExactly(CHANGED);
    assertThat(store.count("full", VIEW)).isEqualTo(MAX_COUNT - 8);
  }

  @Test
  void incrementsWhoseSumWouldWrapALongAreEachRefused() {
    List<Change> increments =
        LongStream.range(0, 2048)
            .mapToObj(n -> views("wrap", -MAX_COUNT, new Serial(2, n), 1))
            .toList();

    var statuses = store.store(increments);

    assertThat(statuses.get(0)).isEqualTo(CHANGED);
    assertThat(statuses.subList(1, statuses.size())).containsOnly(OVERFLOW);
    assertThat(store.count("wrap", VIEW)).isEqualTo(-MAX_COUNT);
  }

  /** Each row of the public view as its user, counter and time in microseconds. */
  private static List<String> listed(String id) {
    var query =
        """
        SELECT concat_ws(' ', user_id, counter, (extract(epoch FROM at) * 1000000)::bigint)
        FROM tallygate.reactions WHERE id = ? ORDER BY user_id
        """;
    return store.sql().column(query, id);
  }
}
