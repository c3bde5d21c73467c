package io.tallygate.counters.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomFilterBreakEvenTest {
  private final BloomFilterBreakEven breakEven = new BloomFilterBreakEven();

  @ParameterizedTest
  @CsvSource({"33, 4", "500, 4", "600, 20", "100000, 1364", "1000000, 21844", "5000000, 87380"})
  void aTargetThatGrowsWithEachLookupGetsItsFilter(long oldRows, long expectedLookups) {
    long lookups = 1;
    while (lookups < 1_000_000
        && !(breakEven.add(1) && oldRows + lookups < breakEven.takeRowLimit())) {
      lookups++;
    }
    assertThat(lookups).isEqualTo(expectedLookups);
  }

  @Test
  void aFilterThatIsRebuiltGetsTwiceTheRoom() {
    assertThat(breakEven.capacityFor(500)).isEqualTo(500);
    assertThat(breakEven.capacityFor(600)).isEqualTo(1200);
  }

  @Test
  void theFirstFilterOfATargetThatIsReadALotGetsTwiceTheRoom() {
    breakEven.add(100);
    breakEven.takeRowLimit();

    assertThat(breakEven.capacityFor(500)).isEqualTo(1000);
  }

  @Test
  void lookupsDuringABuildDoNotPayForTheNextOne() {
    breakEven.add(100);
    breakEven.built();

    assertThat(breakEven.add(1)).isFalse();
  }

  @Test
  void falseHitsMustPayAgainBeforeTheRowsAreRecounted() {
    breakEven.capacityFor(64_000);
    assertThat(breakEven.add(999)).isFalse();
    assertThat(breakEven.add(1)).isTrue();
    assertThat(breakEven.takeRowLimit()).as("room to have doubled").isEqualTo(128_000);
  }
}
