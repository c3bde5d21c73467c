package io.tallygate.counters.store;

import static io.tallygate.testing.TestStore.COLLECT;
import static io.tallygate.testing.TestStore.LIKE;
import static io.tallygate.testing.TestStore.VIEW;
import static io.tallygate.testing.TestStore.keyedViews;
import static io.tallygate.testing.TestStore.tap;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Counter;
import io.tallygate.model.SnapshotQuery.Scope;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.testing.TestStore;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Which targets have all their members read. */
class SnapshotReaderTest {
  private static final int MAX_ROWS = 32;

  @AutoClose private static final TestStore store = new TestStore();

  @Test
  void oneMemberTooManyLeavesOnlyTheNamedOnes() {
    react("edge", LIKE, MAX_ROWS, true);
    assertThat(load("edge").complete()).isTrue();
    assertThat(load("edge").members().users()).hasSize(MAX_ROWS);

    react("edge", COLLECT, 1, true);
    assertThat(load("edge").complete()).isFalse();
    assertThat(load("edge").members().users()).containsOnlyKeys("user-0");
  }

  @Test
  void tombstonesAreMembersThatNoCountShows() {
    react("regretted", LIKE, MAX_ROWS + 1, true);
    react("regretted", LIKE, MAX_ROWS + 1, false);

    assertThat(store.count("regretted", LIKE)).isZero();
    assertThat(load("regretted").complete()).isFalse();
  }

  @Test
  void aHighTallyDoesNotMakeATargetLarge() {
    store.store(keyedViews("watched", 5000, "ada", "k", 1));

    assertThat(store.count("watched", VIEW)).isEqualTo(5000);
    assertThat(load("watched").complete()).isTrue();
  }

  @Test
  void anImportedStartDoesNotMakeATargetLarge() {
    react("imported", LIKE, 2, true);
    store
        .sql()
        .run(
            """
            UPDATE tallygate.count_rows SET value = 5002 WHERE target = 'imported';
            INSERT INTO tallygate.imported_counts (start, listed, counter, target)
            VALUES (5000, 2, %d, 'imported')"""
                .formatted(LIKE.id()));

    assertThat(load("imported").complete()).isTrue();
    assertThat(load("imported").members().users()).hasSize(2);
  }

  private static void react(String id, Counter counter, int users, boolean on) {
    store.store(
        IntStream.range(0, users)
            .mapToObj(n -> tap(id, counter, "user-" + n, on, on ? 1 : 2))
            .toList());
  }

  private static TargetSnapshot load(String id) {
    return store.snapshot(id, Scope.ALL_IF_SMALL, List.of("user-0"), List.of());
  }
}
