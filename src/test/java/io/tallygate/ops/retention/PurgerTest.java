package io.tallygate.ops.retention;

import static io.tallygate.testing.TestStore.COLLECT;
import static io.tallygate.testing.TestStore.LIKE;
import static io.tallygate.testing.TestStore.VIEW;
import static io.tallygate.testing.TestStore.keyedViews;
import static io.tallygate.testing.TestStore.tap;
import static io.tallygate.testing.TestStore.views;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.counters.store.ChangeSource;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.IncrementId;
import io.tallygate.model.IncrementId.Serial;
import io.tallygate.model.Micros;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TestStore;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A gateway purges as it starts. These tests check which old rows it leaves. */
@Tag("slow")
class PurgerTest {
  private static final long OLD = Micros.now() - Micros.of(Duration.ofDays(9));
  private static final long RECENT = Micros.now() - Micros.of(Duration.ofDays(7));

  /** More than one step of a purge takes. */
  private static final List<String> LEAVERS =
      IntStream.range(0, 2500).mapToObj(BulkLikes::fan).toList();

  private static final List<Change> PURGED =
      List.of(
          tap("42", LIKE, "left long ago", false, OLD),
          keyedViews("42", 1, "", "old", OLD),
          views("42", 10, new Serial(1, 0), OLD));

  private static final List<Change> KEPT =
      List.of(
          tap("42", LIKE, "left lately", false, RECENT),
          keyedViews("42", 100, "", "recent", RECENT),
          views("42", 1000, new Serial(2, 0), RECENT));

  private static TestStore store;
  private static GatewayProcess gateway;

  @BeforeAll
  static void purge() {
    store = new TestStore();
    store.store(PURGED);
    store.store(KEPT);
    store.store(tap("42", LIKE, "loyal", true, OLD));
    store.store(LEAVERS.stream().map(user -> tap("43", LIKE, user, false, OLD)).toList());
    assertThat(known("43", LEAVERS)).hasSameSizeAs(LEAVERS);

    gateway = GatewayProcess.of(store.sql().url(), TestServers.newRedis()).start();
    Waiting.until(
        "the old tombstones are gone",
        Duration.ofSeconds(20),
        () -> known("43", LEAVERS).isEmpty() && known("42", List.of("left long ago")).isEmpty());
  }

  @AfterAll
  static void stop() {
    gateway.close();
    store.close();
  }

  @Test
  void onlyOldTombstonesKeysAndSerialsGo() {
    var keys = List.of(key("old"), key("recent"));

    assertThat(known("42", List.of("left long ago", "left lately", "loyal")))
        .containsExactlyInAnyOrder("left lately", "loyal");
    assertThat(store.snapshot("42", List.of(), keys).members().keys())
        .containsOnlyKeys(key("recent"));
    assertThat(StoreBackdoor.serialRows(store.sql())).isOne();
    assertCountsUnmoved();
  }

  @Test
  void aWeekOldChangeIsStillKnownAsARepeat() {
    assertThat(store.store(KEPT)).containsOnly(ChangeStatus.UNCHANGED);
    assertThat(store.store(tap("42", LIKE, "left lately", true, RECENT - 1)))
        .containsExactly(ChangeStatus.SUPERSEDED);
    assertCountsUnmoved();
  }

  @Test
  void aChangeFromBelowTheFloorBecomesADeadLetter() {
    var late =
        List.of(tap("42", LIKE, "left long ago", true, OLD - 1), PURGED.get(1), PURGED.get(2));

    var refused =
        store.await(
            () -> store.deadLetters().storeOrDeadLetter(late, ChangeSource.DIRECT, Micros.now()));

    assertThat(refused).isEqualTo(late);
    assertThat(gateway.client().admin("GET", "/admin/dead-letters").items())
        .hasSize(3)
        .allMatch(letter -> letter.getString("reason").contains("purge floor"));
    assertCountsUnmoved();
  }

  @Test
  void anImportReachesBelowTheFloorAndRevivesNothing() {
    var source = ChangeSource.direct(ChangeSource.Cause.IMPORT, change -> false);
    var rows =
        List.of(
            tap("43", LIKE, LEAVERS.get(0), true, OLD),
            tap("43", LIKE, LEAVERS.get(1), true, OLD + 1),
            tap("43", COLLECT, LEAVERS.get(0), true, 0),
            tap("44", LIKE, LEAVERS.get(0), true, 0));

    assertThat(store.store(rows, source))
        .containsExactly(
            ChangeStatus.DROPPED, ChangeStatus.DROPPED, ChangeStatus.CHANGED, ChangeStatus.CHANGED);
  }

  private static void assertCountsUnmoved() {
    assertThat(store.count("42", LIKE)).isOne();
    assertThat(store.count("42", VIEW)).isEqualTo(1111);
  }

  private static Set<String> known(String id, List<String> users) {
    return store.snapshot(id, users, List.of()).members().users().keySet();
  }

  private static IncrementId.IdempotencyKey key(String text) {
    return new IncrementId.IdempotencyKey(VIEW.id(), "", text);
  }
}
