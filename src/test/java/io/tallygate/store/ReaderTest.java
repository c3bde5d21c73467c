package io.tallygate.store;

import static io.tallygate.testing.TestLedger.COLLECT;
import static io.tallygate.testing.TestLedger.LIKE;
import static io.tallygate.testing.TestLedger.VIEW;
import static io.tallygate.testing.TestLedger.keyedViews;
import static io.tallygate.testing.TestLedger.tap;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Counter;
import io.tallygate.model.Facts;
import io.tallygate.model.Question.Scope;
import io.tallygate.testing.TestLedger;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Which targets are read whole. */
class ReaderTest {
  private static final int MOST = Scope.HANDFUL.mostRows();

  @AutoClose private static final TestLedger ledger = new TestLedger();

  @Test
  void oneMemberTooManyLeavesOnlyTheNamedOnes() {
    react("edge", LIKE, MOST, true);
    assertThat(load("edge").whole()).isTrue();
    assertThat(load("edge").members().users()).hasSize(MOST);

    react("edge", COLLECT, 1, true);
    assertThat(load("edge").whole()).isFalse();
    assertThat(load("edge").members().users()).containsOnlyKeys("user-0");
  }

  @Test
  void tombstonesAreMembersThatNoCountShows() {
    react("regretted", LIKE, MOST + 1, true);
    react("regretted", LIKE, MOST + 1, false);

    assertThat(ledger.count("regretted", LIKE)).isZero();
    assertThat(load("regretted").whole()).isFalse();
  }

  @Test
  void aHighTallyDoesNotMakeATargetLarge() {
    ledger.store(keyedViews("watched", 5000, "ada", "k", 1));

    assertThat(ledger.count("watched", VIEW)).isEqualTo(5000);
    assertThat(load("watched").whole()).isTrue();
  }

  @Test
  void anImportedStartDoesNotMakeATargetLarge() {
    react("imported", LIKE, 2, true);
    ledger
        .sql()
        .run(
            """
            UPDATE tallygate.count_rows SET value = 5002 WHERE target = 'imported';
            INSERT INTO tallygate.imported_counts (start, listed, counter, target)
            VALUES (5000, 2, %d, 'imported')"""
                .formatted(LIKE.id()));

    assertThat(load("imported").whole()).isTrue();
    assertThat(load("imported").members().users()).hasSize(2);
  }

  private static void react(String id, Counter counter, int users, boolean on) {
    ledger.store(
        IntStream.range(0, users)
            .mapToObj(n -> tap(id, counter, "user-" + n, on, on ? 1 : 2))
            .toList());
  }

  private static Facts load(String id) {
    return ledger.facts(id, Scope.HANDFUL, List.of("user-0"), List.of());
  }
}
